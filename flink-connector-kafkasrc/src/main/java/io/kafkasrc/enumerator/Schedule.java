package io.kafkasrc.enumerator;

import java.time.Duration;

/** When the next round starts. Only one runs at a time, so no round works from a state that another has changed. */
final class Schedule {
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final long LAST_RETRY_MILLIS = 4000;

    /** Keeps a thousand readers with one doubt from causing a thousand rounds. */
    private static final long URGENT_PAUSE_MILLIS = 500;

    private static final long SHORTEST_TICK_MILLIS = 100;
    private static final long LONGEST_TICK_MILLIS = 500;

    private final long discoveryMillis;
    private final long tickMillis;
    private long beganMillis;
    private long retryMillis = FIRST_RETRY_MILLIS;
    private long lastEndMillis = Long.MIN_VALUE;
    private long dueMillis = Long.MIN_VALUE;
    private boolean running;
    private boolean urgent;

    /**
     * A schedule that is asked at every tick.
     *
     * @param discoveryInterval zero turns discovery off
     * @param quickTicks whether something else needs them to be frequent
     */
    Schedule(Duration discoveryInterval, boolean quickTicks) {
        discoveryMillis = discoveryInterval.isZero() ? Long.MAX_VALUE : Math.max(1, discoveryInterval.toMillis());
        long ticksPerDiscovery = (discoveryMillis - 1) / LONGEST_TICK_MILLIS + 1;
        tickMillis = Math.max(SHORTEST_TICK_MILLIS, quickTicks ? 0 : discoveryMillis / ticksPerDiscovery);
    }

    /** As seldom as will do: each tick wakes two threads, which shows in the CPU use on a silent topic. */
    long tickMillis() {
        return tickMillis;
    }

    /** Whether a round is due. If so, it counts as running until {@link #ended}. */
    boolean begin(long nowMillis) {
        if (running || nowMillis < (urgent ? Math.min(dueMillis, lastEndMillis + URGENT_PAUSE_MILLIS) : dueMillis)) {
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
        // Half a tick early, or a tick that is on time would miss it as often as not.
        long interval = discoveryMillis - tickMillis / 2;
        // A cluster that needs the whole interval to answer gets a rest.
        long from = nowMillis - beganMillis < interval ? beganMillis : nowMillis;
        dueMillis = from + Math.min(interval, Long.MAX_VALUE - from);
        if (settled) {
            retryMillis = FIRST_RETRY_MILLIS;
        } else {
            dueMillis = Math.min(dueMillis, nowMillis + retryMillis);
            retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
        }
    }
}
