package io.kafkasrc.cluster;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.ScanFilter;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.offsets.StandardOffsets;
import io.kafkasrc.plan.Note;
import io.kafkasrc.state.Gap;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Turns the starts and stops of splits into numbers, within any filter. An instance serves for one look-up. */
public final class OffsetLookup {
    private static final ScanFilter NO_FILTER = new ScanFilter(null, null, null, null, null);

    /**
     * What a look-up found.
     *
     * @param changed the splits that are now resolved, or have to be looked up in another way next time
     * @param troubles why the others are not resolved
     */
    public record Result(List<Split> changed, List<Note> notes, List<ClusterException> troubles) {}

    private final SourceSettings settings;
    private final ScanFilter filter;
    private final long nowMillis;
    private final Map<TopicPartition, ClusterException> failures = new HashMap<>();
    private final Retriever forStarts;
    private final Retriever forStops;
    private final PendingOffsets starts;
    private final PendingOffsets stops;
    private final List<Note> notes = new ArrayList<>();

    private Map<TopicPartition, Long> logStarts = Map.of();
    private Map<TopicPartition, Long> highWatermarks = Map.of();
    private final Map<TopicPartition, Long> filterStarts = new HashMap<>();

    /** A look-up that began at {@code nowMillis}, since the epoch. */
    public OffsetLookup(Cluster cluster, SourceSettings settings, ClientSettings client, long nowMillis) {
        this.settings = settings;
        this.filter = Objects.requireNonNullElse(settings.scan().filter(), NO_FILTER);
        this.nowMillis = nowMillis;
        // A start at the end must not pass over an open transaction, and a stop must not leave out what lies behind
        // one.
        this.forStarts = new Retriever(cluster, client.isolation(), failures);
        this.forStops = new Retriever(cluster, IsolationLevel.READ_UNCOMMITTED, failures);
        this.starts = new PendingOffsets(forStarts, failures, client.groupId());
        this.stops = new PendingOffsets(forStops, failures, client.groupId());
    }

    /** Looks up what it can of {@code splits}, without waiting for those in {@code leaderless}. */
    public Result resolve(Collection<Split> splits, Set<TopicPartition> leaderless) {
        leaderless.forEach(
                partition -> failures.put(partition, ClusterException.explained(partition + " has no leader.", null)));
        for (Split split : splits) {
            starts.put(split.partition(), split.position().next());
            if (split.stop() != null) {
                stops.put(split.partition(), split.stop());
            }
        }
        starts.resolveAsStarts(settings.scan().start());
        List<TopicPartition> starting = splits.stream()
                .filter(split -> !hasStarted(split))
                .map(Split::partition)
                .filter(partition -> starts.get(partition) instanceof Offset.At)
                .toList();
        List<TopicPartition> atLogStart = starting.stream()
                .filter(p -> starts.get(p) instanceof Offset.At at && forStarts.gaveAsLogStart(p, at.value()))
                .toList();
        lookUpFilter(starting);
        OffsetsInitializer stop = settings.scan().stop();
        if (stop != null) {
            stops.resolveAsStops(stop);
            List<TopicPartition> all = splits.stream().map(Split::partition).toList();
            highWatermarks = forStops.endOffsets(all);
            logStarts = forStarts.beginningOffsets(all);
        }
        return collect(splits, new HashSet<>(atLogStart));
    }

    private static boolean hasStarted(Split split) {
        return split.position().next() instanceof Offset.At;
    }

    /** Finds the lowest offset that the filter leaves in each partition, but none past the end of the log. */
    private void lookUpFilter(List<TopicPartition> partitions) {
        Long fromOffset = filter.fromOffset();
        if (fromOffset != null) {
            forStarts.endOffsets(partitions).forEach((p, end) -> filterStarts.put(p, Math.min(fromOffset, end)));
        }
        Long fromTimestamp = filter.fromTimestamp();
        if (fromTimestamp != null && fromTimestamp > 0) {
            Map<TopicPartition, Long> firsts = forStarts.beginningOffsets(partitions);
            // Deleted records may have been of interest, so a start before the log's stays the gap that it is.
            List<TopicPartition> inLog = partitions.stream()
                    .filter(p -> starts.get(p) instanceof Offset.At at && at.value() >= firsts.getOrDefault(p, 0L))
                    .toList();
            forStarts
                    .run(OffsetsInitializer.timestamp(fromTimestamp), inLog)
                    .forEach((partition, offset) -> filterStarts.merge(partition, offset, Math::max));
        }
    }

    private Result collect(Collection<Split> splits, Set<TopicPartition> atLogStart) {
        List<Split> changed = new ArrayList<>();
        for (Split split : splits) {
            TopicPartition partition = split.partition();
            Offset start = starts.get(partition);
            if (!failures.containsKey(partition) && start instanceof Offset.At at) {
                Split.Origin origin =
                        atLogStart.contains(partition) ? Split.Origin.ASSIGNED_AT_LOG_START : Split.Origin.ASSIGNED;
                changed.add(resolved(split, at.value()).withOrigin(origin));
            } else if (start == Offset.Pending.LATEST) {
                changed.add(split.withPosition(Position.of(new Offset.LatestAsOf(nowMillis))));
            }
        }
        return new Result(changed, notes, List.copyOf(failures.values()));
    }

    private Split resolved(Split split, long start) {
        TopicPartition partition = split.partition();
        Position position = split.position();
        Offset.At stop = (Offset.At) stops.get(partition);
        long checked = stop == null ? start : checkAgainstStop(partition, start, stop.value());
        if (!hasStarted(split) || checked != start) {
            long next = Math.max(checked, filterStarts.getOrDefault(partition, 0L));
            position = new Position(new Offset.At(next), null, null, notBefore(split));
        }
        return split.withPosition(position).withStop(stop == null ? null : tightened(partition, stop.value()));
    }

    /** A start at a time also holds for records that are written later, and, until that time, for new partitions. */
    private @Nullable Long notBefore(Split split) {
        boolean configured = split.position().next() == Offset.Pending.CONFIGURED;
        Long ofStart = settings.scan().start() instanceof StandardOffsets.AtTime time
                        && (configured || time.epochMillis() > nowMillis)
                ? time.epochMillis()
                : null;
        return Stream.of(ofStart, filter.fromTimestamp())
                .filter(Objects::nonNull)
                .max(Long::compare)
                .orElse(null);
    }

    /** A split that is finished from the outset is never fetched, so no reader would notice what is wrong with it. */
    private long checkAgainstStop(TopicPartition partition, long start, long stop) {
        if (start > highWatermarks.getOrDefault(partition, start)) {
            Gap gap = new Gap(partition, Gap.Cause.BEYOND_END, start, logStarts.getOrDefault(partition, 0L));
            if (settings.policies().onDataLoss() == OnDataLoss.FAIL) {
                throw gap.toFailure();
            }
            notes.add(new Note(Note.Level.WARNING, gap.describe()));
            return gap.resumeAt();
        }
        if (start > stop) {
            warn("Nothing is read from %s: its start, offset %,d, is after its stop, %,d.", partition, start, stop);
        }
        return start;
    }

    private Offset tightened(TopicPartition partition, long stop) {
        Long until = filter.untilOffset();
        long tightened = until == null ? stop : Math.min(stop, Math.max(0, until));
        long end = highWatermarks.getOrDefault(partition, tightened);
        if (tightened > end) {
            warn(
                    "%s stops at offset %,d but ends at %,d so far; the read waits for the rest.",
                    partition, tightened, end);
        }
        return new Offset.At(tightened);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is Error Prone's own, and no dependency of ours.
    private void warn(String format, Object... arguments) {
        notes.add(new Note(Note.Level.WARNING, String.format(Locale.ROOT, format, arguments)));
    }
}
