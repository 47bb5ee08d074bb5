package io.kafkasrc.config;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How long refused credentials or permissions are retried: long enough for a rotated secret or a new grant to arrive. */
public final class RefusalPatience {
    /** For messages. */
    public static final int MINUTES = 5;

    private @Nullable Long firstAt;

    /** Notes a refusal at {@code nowMillis}, and returns whether refusals have now gone on for too long. */
    public boolean runsOutAt(long nowMillis) {
        if (firstAt == null) {
            firstAt = nowMillis;
        }
        return nowMillis - firstAt >= TimeUnit.MINUTES.toMillis(MINUTES);
    }

    /** The refusals have ended. */
    public void reset() {
        firstAt = null;
    }
}
