package io.kafkasrc.api;

import java.io.Serializable;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a read without fetching what it leaves out. It only ever tightens the subscription and the start and stop
 * positions. A source with a filter never commits offsets.
 *
 * @param topics the topics to keep, or null for all
 * @param partitions the partition numbers to keep, or null for all
 * @param fromOffset the lowest offset of interest, or null
 * @param untilOffset the first offset past those of interest, or null. It applies to reads that have a stop.
 * @param fromTimestamp if not null, each partition starts no earlier than its first record with this timestamp or a
 *     later one. Older records can still follow that one.
 * @param exceptTopics the topics to leave out
 * @param exceptPartitions the partition numbers to leave out
 */
public record ScanFilter(
        @Nullable Set<String> topics,
        @Nullable Set<Integer> partitions,
        @Nullable Long fromOffset,
        @Nullable Long untilOffset,
        @Nullable Long fromTimestamp,
        Set<String> exceptTopics,
        Set<Integer> exceptPartitions)
        implements Serializable {

    /** Copies the sets. */
    public ScanFilter {
        topics = topics == null ? null : Set.copyOf(topics);
        partitions = partitions == null ? null : Set.copyOf(partitions);
        exceptTopics = Set.copyOf(exceptTopics);
        exceptPartitions = Set.copyOf(exceptPartitions);
    }

    /** A filter without exceptions. */
    public ScanFilter(
            @Nullable Set<String> topics,
            @Nullable Set<Integer> partitions,
            @Nullable Long fromOffset,
            @Nullable Long untilOffset,
            @Nullable Long fromTimestamp) {
        this(topics, partitions, fromOffset, untilOffset, fromTimestamp, Set.of(), Set.of());
    }

    /** Whether any of {@code partition} is of interest. */
    public boolean keeps(TopicPartition partition) {
        return (topics == null || topics.contains(partition.topic()))
                && (partitions == null || partitions.contains(partition.partition()))
                && !exceptTopics.contains(partition.topic())
                && !exceptPartitions.contains(partition.partition());
    }
}
