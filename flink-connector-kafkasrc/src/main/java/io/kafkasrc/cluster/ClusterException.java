package io.kafkasrc.cluster;

import io.kafkasrc.state.SourceException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** A cluster gave no answer, or refused to. Asking again later may succeed. */
public final class ClusterException extends SourceException {
    private static final long serialVersionUID = 1L;

    /** Trouble that {@code cause} revealed, if anything did. */
    public ClusterException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Whether the cluster refused the credentials or a permission. */
    public boolean isRefusal() {
        return isCausedBy(AuthenticationException.class) || isCausedBy(AuthorizationException.class);
    }

    boolean isCausedBy(Class<? extends Throwable> type) {
        return ExceptionUtils.findThrowable(this, type).isPresent();
    }
}
