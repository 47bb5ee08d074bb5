package io.kafkasrc.enumerator;

import java.time.Duration;

/** When the next round starts. Only one runs at a time, so no round works from a state that another has changed. */
final class Schedule {
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final long LAST_RETRY_MILLIS = 4000;
    private static final long SHORTEST_INTERVAL_MILLIS = 100;

    /** Keeps a thousand readers with one doubt from causing a thousand rounds. */
    private static final long URGENT_PAUSE_MILLIS = 500;

    private final long discoveryMillis;
    private long beganMillis;
    private long retryMillis = FIRST_RETRY_MILLIS;
    private long lastEndMillis = Long.MIN_VALUE;
    private long regularMillis = Long.MIN_VALUE;
    private boolean running;
    private boolean urgent;

    /** An interval of zero turns discovery off. */
    Schedule(Duration discoveryInterval) {
        discoveryMillis = discoveryInterval.isZero()
                ? Alarm.NEVER
                : Math.max(SHORTEST_INTERVAL_MILLIS, discoveryInterval.toMillis());
    }

    /** When the next round is due, as things stand; {@link Alarm#NEVER} while one is running. */
    long dueMillis() {
        if (running) {
            return Alarm.NEVER;
        }
        return urgent ? Math.min(regularMillis, lastEndMillis + URGENT_PAUSE_MILLIS) : regularMillis;
    }

    /** Whether a round is due. If so, it counts as running until {@link #ended}. */
    boolean begin(long nowMillis) {
        if (nowMillis < dueMillis()) {
            return false;
        }
        running = true;
        beganMillis = nowMillis;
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
        // A cluster that needs most of the interval to answer gets a rest.
        long from = nowMillis - beganMillis < discoveryMillis / 2 ? beganMillis : nowMillis;
        regularMillis = from + Math.min(discoveryMillis, Alarm.NEVER - from);
        if (settled) {
            retryMillis = FIRST_RETRY_MILLIS;
        } else {
            regularMillis = Math.min(regularMillis, nowMillis + retryMillis);
            retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
        }
    }
}
