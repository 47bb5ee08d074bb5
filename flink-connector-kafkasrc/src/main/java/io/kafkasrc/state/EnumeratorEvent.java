package io.kafkasrc.state;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.kafka.common.TopicPartition;

/** What the enumerator tells a reader, beside assigning splits. */
public sealed interface EnumeratorEvent extends SourceEvent {

    /**
     * All that the reader should have, sent after any splits that it names were assigned. The reader drops every split
     * that is not listed in its own generation, and starts those that it was holding. Sending it twice is harmless.
     *
     * @param topicIds the id to read each topic under; kept splits take it on, at their own position. A topic that
     *     is not in here is read by name.
     * @param dormantTopics topics that no longer exist. Their splits stay in state, but are not fetched, do not hold
     *     event time back, and do not keep a bounded read from finishing.
     * @param checkpointing whether the job takes periodic checkpoints, which a reader cannot see for itself
     */
    record Keep(
            Map<TopicPartition, Integer> generations,
            Map<String, UUID> topicIds,
            Set<String> dormantTopics,
            boolean checkpointing)
            implements EnumeratorEvent {
        /** Short, since Flink formats every event that it sends. */
        @Override
        public String toString() {
            return "Keep(" + generations.size() + " splits)";
        }
    }

    /** Asks for a {@link ReaderEvent.Report}. The reader goes on reading. */
    record ReportRequest() implements EnumeratorEvent {}

    /** The source as a whole has reached this Kafka timestamp. Sent ahead of newly discovered partitions. */
    record TimeReached(long timestamp) implements EnumeratorEvent {}

    /** Leave to read {@code records} more records, starting {@code delay} from now. */
    record Permit(long records, Duration delay) implements EnumeratorEvent {}
}
