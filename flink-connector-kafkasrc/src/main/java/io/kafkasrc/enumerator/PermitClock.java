package io.kafkasrc.enumerator;

import io.kafkasrc.state.EnumeratorEvent;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Holds the whole source to a rate. Each permit reserves the next free stretch of time, so readers that ask more often
 * get more, and what an idle reader does not ask for goes to the others.
 */
final class PermitClock {
    private static final double NANOS_PER_SECOND = 1e9;

    /** One permit for each busy reader lasts this long in all: time enough for the next to arrive. */
    private static final double ROUND_NANOS = 40e6;

    /** Bounds the events that the coordinator handles to 500 a second. */
    private static final double SHORTEST_PERMIT_NANOS = 2e6;

    /** Unused time that may be made up for, so that a late request does not lower the rate. */
    private static final long SLACK_NANOS = 20_000_000;

    private static final long BUSY_NANOS = 1_000_000_000;

    private final long recordsPerSecond;

    /** When each busy reader's last permit starts, in the order of asking. */
    private final Map<Integer, Long> busy = new LinkedHashMap<>();

    private long freeAtNanos;

    PermitClock(long recordsPerSecond, long nowNanos) {
        this.recordsPerSecond = recordsPerSecond;
        this.freeAtNanos = nowNanos;
    }

    EnumeratorEvent.Permit grant(int reader, long nowNanos) {
        long start = nowNanos - freeAtNanos > SLACK_NANOS ? nowNanos - SLACK_NANOS : freeAtNanos;
        busy.remove(reader);
        for (Iterator<Long> oldest = busy.values().iterator();
                oldest.hasNext() && nowNanos - oldest.next() > BUSY_NANOS; ) {
            oldest.remove();
        }
        busy.put(reader, start);
        double share = Math.max(SHORTEST_PERMIT_NANOS, ROUND_NANOS / busy.size());
        long records = Math.max(1, (long) (recordsPerSecond * share / NANOS_PER_SECOND));
        freeAtNanos = start + (long) Math.ceil(records * NANOS_PER_SECOND / recordsPerSecond);
        return new EnumeratorEvent.Permit(records, Duration.ofNanos(Math.max(0, start - nowNanos)));
    }
}
