package io.kafkasrc.metrics;

import org.apache.kafka.common.TopicPartition;

/** What a split shows of itself to metrics, which read it from another thread. */
public interface SplitGauges {

    TopicPartition partition();

    /** The offset of the last record emitted, or -1. */
    long currentOffset();

    /** The last position that was committed to the group, or -1. */
    long committedOffset();

    /** How many offsets lie between the position and the end of what can be read. */
    long lag();

    /** The Kafka timestamp that the split has reached, or -1. */
    long timestamp();

    /** Whether the idle timeout has passed on it. */
    boolean isIdle();

    /** Whether the split holds event time back. */
    boolean holdsEventTime();
}
