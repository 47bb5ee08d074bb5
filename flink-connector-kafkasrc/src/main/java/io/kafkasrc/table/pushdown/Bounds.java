package io.kafkasrc.table.pushdown;

import static java.lang.Math.max;
import static java.lang.Math.min;

import io.kafkasrc.api.ScanFilter;
import java.util.Optional;
import java.util.Set;

/**
 * Holds every record that a predicate can be true for, and perhaps others.
 *
 * @param untilOffset exclusive
 * @param fromTimestamp in milliseconds; 0 also keeps the records that have no timestamp
 */
public record Bounds(
        Choice<String> topics, Choice<Integer> partitions, long fromOffset, long untilOffset, long fromTimestamp) {

    /** Leaves nothing out. */
    public static final Bounds ALL = ofOffsets(0, Long.MAX_VALUE);

    static Bounds ofTopics(Choice<String> topics) {
        return new Bounds(topics, Choice.all(), 0, Long.MAX_VALUE, 0);
    }

    static Bounds ofPartitions(Choice<Integer> partitions) {
        return new Bounds(Choice.all(), partitions, 0, Long.MAX_VALUE, 0);
    }

    static Bounds ofOffsets(long from, long until) {
        return new Bounds(Choice.all(), Choice.all(), from, until, 0);
    }

    static Bounds since(long millis) {
        return new Bounds(Choice.all(), Choice.all(), 0, Long.MAX_VALUE, max(millis, 0));
    }

    Bounds and(Bounds other) {
        return new Bounds(
                topics.and(other.topics),
                partitions.and(other.partitions),
                max(fromOffset, other.fromOffset),
                min(untilOffset, other.untilOffset),
                max(fromTimestamp, other.fromTimestamp));
    }

    Bounds or(Bounds other) {
        return new Bounds(
                topics.or(other.topics),
                partitions.or(other.partitions),
                min(fromOffset, other.fromOffset),
                max(untilOffset, other.untilOffset),
                min(fromTimestamp, other.fromTimestamp));
    }

    /** The same without an end, for a read that has none. */
    public Bounds endless() {
        return new Bounds(topics, partitions, fromOffset, Long.MAX_VALUE, fromTimestamp);
    }

    /** What to tell the builder, if anything is left out. */
    public Optional<ScanFilter> toScanFilter() {
        if (equals(ALL)) {
            return Optional.empty();
        }
        return Optional.of(new ScanFilter(
                topics.except() ? null : topics.values(),
                partitions.except() ? null : partitions.values(),
                fromOffset == 0 ? null : fromOffset,
                untilOffset == Long.MAX_VALUE ? null : untilOffset,
                fromTimestamp == 0 ? null : fromTimestamp,
                topics.except() ? topics.values() : Set.of(),
                partitions.except() ? partitions.values() : Set.of()));
    }
}
