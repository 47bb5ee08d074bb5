package io.kafkasrc.broker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for things that happen in other processes. */
public final class Patience {
    /** Generous, since only a failure or a starved machine ever waits this long. */
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private Patience() {}

    /** Polls until the condition holds. {@code what} completes "waited in vain for". */
    public static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s in vain for " + what + ".");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
        }
    }
}
