package io.kafkasrc.offsets;

import io.kafkasrc.api.OffsetsInitializer;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** The positions that {@link OffsetsInitializer}'s factory methods give. */
@SuppressWarnings("deprecation") // See OffsetsInitializer.
public sealed interface StandardOffsets extends OffsetsInitializer {

    /** The first record. */
    record Earliest() implements StandardOffsets {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            return retriever.beginningOffsets(partitions);
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.EARLIEST;
        }

        @Override
        public String toString() {
            return "earliest";
        }
    }

    /** The end of the log. */
    record Latest() implements StandardOffsets {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            return retriever.endOffsets(partitions);
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.LATEST;
        }

        @Override
        public String toString() {
            return "latest";
        }
    }

    /** The first record at or after a time, else the end of the log. */
    record AtTime(long epochMillis) implements StandardOffsets {
        public AtTime {
            if (epochMillis < 0) {
                throw new IllegalArgumentException(
                        "A start or stop timestamp is in milliseconds since 1970, and cannot be " + epochMillis + ".");
            }
        }

        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            // The end is read first: a record written between the two look-ups must not fall behind it.
            Map<TopicPartition, Long> offsets = new HashMap<>(retriever.endOffsets(partitions));
            Map<TopicPartition, Long> times = new HashMap<>();
            partitions.forEach(partition -> times.put(partition, epochMillis));
            retriever.offsetsForTimes(times).forEach((partition, found) -> offsets.put(partition, found.offset()));
            return offsets;
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.LATEST;
        }

        @Override
        public String toString() {
            return Instant.ofEpochMilli(epochMillis).toString();
        }
    }

    /** The consumer group's commits. */
    record Committed(OffsetResetStrategy fallback) implements StandardOffsets {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            return retriever.committedOffsets(partitions);
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return fallback;
        }

        @Override
        public String toString() {
            return "group offsets, else " + fallback;
        }
    }

    /** Offsets that the user listed. */
    record Specific(Map<TopicPartition, Long> offsets, OffsetResetStrategy fallback) implements StandardOffsets {
        public Specific {
            // Map.copyOf takes quadratic time on these keys, whose hash codes collide for similar topic names.
            offsets = Collections.unmodifiableMap(new HashMap<>(offsets));
        }

        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            return partitions.stream()
                    .distinct()
                    .filter(offsets::containsKey)
                    .collect(Collectors.toMap(p -> p, offsets::get));
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return fallback;
        }

        @Override
        public String toString() {
            return offsets.toString();
        }
    }
}
