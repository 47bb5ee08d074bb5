package io.kafkasrc.cluster;

import io.kafkasrc.state.SourceException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** A cluster gave no answer, or refused to. Asking again later may succeed. */
public final class ClusterException extends SourceException {
    private static final long serialVersionUID = 1L;

    private final boolean explained;

    /** Trouble that {@code cause} revealed, and that needs a diagnosis. */
    public ClusterException(String message, Throwable cause) {
        this(message, cause, false);
    }

    private ClusterException(String message, @Nullable Throwable cause, boolean explained) {
        super(message, cause);
        this.explained = explained;
    }

    /** Trouble whose message says all that is known. */
    static ClusterException explained(String message, @Nullable Throwable cause) {
        return new ClusterException(message, cause, true);
    }

    boolean isExplained() {
        return explained;
    }

    /** Whether the cluster refused the credentials or a permission. */
    public boolean isRefusal() {
        return isCausedBy(AuthenticationException.class) || isCausedBy(AuthorizationException.class);
    }

    boolean isCausedBy(Class<? extends Throwable> type) {
        return ExceptionUtils.findThrowable(this, type).isPresent();
    }
}
