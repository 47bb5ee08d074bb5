package io.kafkasrc.api;

import io.kafkasrc.offsets.StandardOffsets;
import java.io.Serializable;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * Chooses where partitions start or stop. It runs once per partition, on the JobManager, and the result is kept in
 * state.
 *
 * <p>A start is the first offset to read; a stop is the first offset not to read.
 */
@SuppressWarnings("deprecation") // OffsetResetStrategy is what Apache's API takes, and all that older clients have.
public interface OffsetsInitializer extends Serializable {

    /**
     * The offset for each of {@code partitions}. One that is left out starts where {@link
     * #getAutoOffsetResetStrategy()} says, or stops at the end of its log.
     */
    Map<TopicPartition, Long> getPartitionOffsets(
            Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever);

    /** Where a partition without an offset starts. It is never the policy for gaps: that is {@link OnDataLoss}. */
    OffsetResetStrategy getAutoOffsetResetStrategy();

    /** The first record of each partition. */
    static OffsetsInitializer earliest() {
        return new StandardOffsets.Earliest();
    }

    /** The end of each partition when the job first starts. */
    static OffsetsInitializer latest() {
        return new StandardOffsets.Latest();
    }

    /**
     * The first record whose timestamp is {@code epochMillis} or later. Where there is none yet, a start waits for
     * one, and a stop is the end of the log.
     */
    static OffsetsInitializer timestamp(long epochMillis) {
        return new StandardOffsets.AtTime(epochMillis);
    }

    /** The commits of the source's consumer group. A partition without one fails the job. */
    static OffsetsInitializer committedOffsets() {
        return committedOffsets(OffsetResetStrategy.NONE);
    }

    /** The commits of the source's consumer group, and {@code fallback} for a partition without one. */
    static OffsetsInitializer committedOffsets(OffsetResetStrategy fallback) {
        return new StandardOffsets.Committed(fallback);
    }

    /** As {@link #offsets(Map, OffsetResetStrategy)}, falling back to the first record. */
    static OffsetsInitializer offsets(Map<TopicPartition, Long> offsets) {
        return offsets(offsets, OffsetResetStrategy.EARLIEST);
    }

    /**
     * The given offsets. Another partition starts at the group's commit, else at {@code fallback}, and stops at the
     * end of its log.
     */
    static OffsetsInitializer offsets(Map<TopicPartition, Long> offsets, OffsetResetStrategy fallback) {
        return new StandardOffsets.Specific(offsets, fallback);
    }

    /** Asks the cluster on behalf of a custom initializer. */
    interface PartitionOffsetsRetriever {

        /** The group's commits; partitions without one are left out. */
        Map<TopicPartition, Long> committedOffsets(Collection<TopicPartition> partitions);

        /** The offset after each partition's last record. */
        Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions);

        /** The offset of each partition's first record. */
        Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions);

        /** The first record at or after each time; partitions without one are left out. */
        Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(Map<TopicPartition, Long> epochMillis);
    }
}
