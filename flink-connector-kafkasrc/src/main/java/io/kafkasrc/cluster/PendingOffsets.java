package io.kafkasrc.cluster;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.offsets.StandardOffsets;
import io.kafkasrc.plan.Note;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.state.apache.ApacheOffsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The starts, or the stops, of some splits, while they are turned into numbers. */
@SuppressWarnings("deprecation") // See OffsetsInitializer.
final class PendingOffsets {
    private final Retriever retriever;
    private final Map<TopicPartition, ClusterException> failures;
    private final Optional<String> group;
    private final Map<TopicPartition, Offset> offsets = new HashMap<>();

    PendingOffsets(Retriever retriever, Map<TopicPartition, ClusterException> failures, Optional<String> group) {
        this.retriever = retriever;
        this.failures = failures;
        this.group = group;
    }

    void put(TopicPartition partition, Offset offset) {
        offsets.put(partition, offset);
    }

    /** The bound as far as it has been resolved, or null if there is none. */
    @Nullable
    Offset get(TopicPartition partition) {
        return offsets.get(partition);
    }

    void resolveAsStarts(OffsetsInitializer start) {
        if (start instanceof StandardOffsets.Latest) {
            // Said outright, so that it shows in a partition that fails to answer.
            pending(Offset.Pending.CONFIGURED).forEach(partition -> offsets.put(partition, Offset.Pending.LATEST));
        }
        boolean triesGroup = start instanceof StandardOffsets.Specific && group.isPresent();
        configure(start, ApacheOffsets::start, () -> triesGroup ? Offset.Pending.COMMITTED : fallback(start));
        resolveCommitted(() -> fallback(start));
        refuseUnanswered(
                "start",
                "Set 'properties.auto.offset.reset' to 'earliest' or 'latest' to say where such"
                        + " partitions start, or set 'scan.startup.mode' to another mode, such as 'earliest-offset'. In Java,"
                        + " call setStartingOffsets with committedOffsets(OffsetResetStrategy.EARLIEST) or another position.");
        resolveInLog();
    }

    void resolveAsStops(OffsetsInitializer stop) {
        boolean needsCommit = stop.equals(new StandardOffsets.Committed(OffsetResetStrategy.NONE));
        Supplier<Offset> otherwise = () -> needsCommit ? Offset.Pending.CONFIGURED : Offset.Pending.LATEST;
        configure(stop, ApacheOffsets::stop, otherwise);
        resolveCommitted(otherwise);
        refuseUnanswered(
                "stop",
                "Set 'scan.bounded.mode' to another mode, such as 'latest-offset'. In Java, stop at"
                        + " committedOffsets(OffsetResetStrategy.LATEST) to read such partitions to their end.");
        resolveInLog();
    }

    /** Where a partition without an offset starts; still {@code CONFIGURED} if the user gave no answer to that. */
    private static Offset fallback(OffsetsInitializer start) {
        OffsetResetStrategy strategy = start.getAutoOffsetResetStrategy();
        if (strategy == OffsetResetStrategy.EARLIEST) {
            return Offset.Pending.EARLIEST;
        }
        return strategy == OffsetResetStrategy.LATEST ? Offset.Pending.LATEST : Offset.Pending.CONFIGURED;
    }

    private void configure(
            OffsetsInitializer initializer, LongFunction<@Nullable Offset> meaning, Supplier<Offset> otherwise) {
        List<TopicPartition> partitions = pending(Offset.Pending.CONFIGURED);
        Map<TopicPartition, Long> given = retriever.run(initializer, partitions);
        for (TopicPartition partition : partitions) {
            Long value = given.get(partition);
            try {
                if (!failures.containsKey(partition)) {
                    offsets.compute(partition, (p, old) -> value == null ? otherwise.get() : meaning.apply(value));
                }
            } catch (IllegalArgumentException e) {
                throw new SourceException(
                        "The position " + initializer + " gives " + value + " for " + partition
                                + ", which is not an offset.",
                        e);
            }
        }
    }

    private void resolveCommitted(Supplier<Offset> otherwise) {
        List<TopicPartition> partitions = pending(Offset.Pending.COMMITTED);
        setNumbers(retriever.committedOffsets(partitions));
        pending(Offset.Pending.COMMITTED).stream()
                .filter(partition -> !failures.containsKey(partition))
                .forEach(partition -> offsets.put(partition, otherwise.get()));
    }

    private void refuseUnanswered(String bound, String advice) {
        Map<String, List<Integer>> unanswered = pending(Offset.Pending.CONFIGURED).stream()
                .filter(partition -> !failures.containsKey(partition))
                .collect(Collectors.groupingBy(
                        TopicPartition::topic, Collectors.mapping(TopicPartition::partition, Collectors.toList())));
        if (!unanswered.isEmpty()) {
            String partitions = unanswered.entrySet().stream()
                    .map(topic -> Note.partitions(topic.getKey(), topic.getValue()))
                    .sorted()
                    .limit(10)
                    .collect(Collectors.joining("; "));
            throw new SourceException("There is no " + bound + " offset for " + partitions
                    + group.map(id -> ": group '" + id + "' has committed none").orElse("") + ".\n" + advice);
        }
    }

    private void resolveInLog() {
        setNumbers(retriever.beginningOffsets(pending(Offset.Pending.EARLIEST)));
        setNumbers(retriever.endOffsets(pending(Offset.Pending.LATEST)));
        offsets.values().stream()
                .filter(Offset.LatestAsOf.class::isInstance)
                .map(Offset.LatestAsOf.class::cast)
                .distinct()
                .toList()
                .forEach(time ->
                        setNumbers(retriever.run(OffsetsInitializer.timestamp(time.epochMillis()), pending(time))));
    }

    private void setNumbers(Map<TopicPartition, Long> numbers) {
        numbers.forEach((partition, number) -> offsets.put(partition, new Offset.At(number)));
    }

    private List<TopicPartition> pending(Offset kind) {
        return offsets.entrySet().stream()
                .filter(entry -> entry.getValue().equals(kind))
                .map(Map.Entry::getKey)
                .toList();
    }
}
