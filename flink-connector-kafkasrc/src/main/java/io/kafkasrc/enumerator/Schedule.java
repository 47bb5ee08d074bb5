package io.kafkasrc.enumerator;

import java.time.Duration;

/** When the next round starts. Only one runs at a time, so no round works from a state that another has changed. */
final class Schedule {
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final long LAST_RETRY_MILLIS = 4000;

    /** Keeps a thousand readers with one doubt from causing a thousand rounds. */
    private static final long URGENT_PAUSE_MILLIS = 500;

    private final Duration discoveryInterval;
    private long retryMillis = FIRST_RETRY_MILLIS;
    private long lastEndMillis = Long.MIN_VALUE;
    private long dueMillis = Long.MIN_VALUE;
    private boolean running;
    private boolean urgent;

    /** An interval of zero turns discovery off. */
    Schedule(Duration discoveryInterval) {
        this.discoveryInterval = discoveryInterval;
    }

    /** Whether a round is due. If so, it counts as running until {@link #ended}. */
    boolean begin(long nowMillis) {
        if (running || nowMillis < (urgent ? Math.min(dueMillis, lastEndMillis + URGENT_PAUSE_MILLIS) : dueMillis)) {
            return false;
        }
        running = true;
        urgent = false;
        return true;
    }

    /** Asks for a round that begins after this call, soon. */
    void hurry() {
        urgent = true;
    }

    /** A round that is not {@code settled} is repeated with back-off, even if discovery is off. */
    void ended(long nowMillis, boolean settled) {
        running = false;
        lastEndMillis = nowMillis;
        long pause = discoveryInterval.isZero() ? Long.MAX_VALUE : discoveryInterval.toMillis();
        if (settled) {
            retryMillis = FIRST_RETRY_MILLIS;
        } else {
            pause = Math.min(pause, retryMillis);
            retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
        }
        dueMillis = nowMillis + Math.min(pause, Long.MAX_VALUE - nowMillis);
    }
}
