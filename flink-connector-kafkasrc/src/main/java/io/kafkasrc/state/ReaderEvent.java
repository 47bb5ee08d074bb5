package io.kafkasrc.state;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What a reader tells the enumerator. */
public sealed interface ReaderEvent extends SourceEvent {

    /**
     * Every split that the reader has, even none, as of now. Sent once as the reader starts, and again for each {@link
     * EnumeratorEvent.ReportRequest}. The reader neither goes idle nor finishes before its first {@link
     * EnumeratorEvent.Keep}.
     *
     * @param first whether this is the one sent at the start, whose splits are held until the answer comes
     */
    record Report(List<Split> splits, boolean first) implements ReaderEvent {}

    /** The brokers do not know these topics, or know them by another id. Repeated every few seconds while it lasts. */
    record TopicsInDoubt(Set<String> topics) implements ReaderEvent {}

    /** The logs that were seen to have grown since the last such event. Sent only where topics may come and go. */
    record LogsGrew(List<LogEnd> ends) implements ReaderEvent {}

    /** A partition of the topic with this id has had records up to, not including, {@code offset}. */
    record LogEnd(TopicPartition partition, @Nullable UUID topicId, long offset) implements Serializable {
        /** The end that {@code split} knows of. */
        public static LogEnd of(Split split) {
            return new LogEnd(
                    split.partition(), split.topicId(), split.position().knownEnd());
        }
    }

    /** Asks for leave to read more records under the rate limit. Each is answered by one {@link EnumeratorEvent.Permit}. */
    record PermitRequest() implements ReaderEvent {}

    /** The reader has read this many more records, toward the checkpoint trigger count. */
    record Progress(long records) implements ReaderEvent {}

    /**
     * The Kafka timestamp that the reader's slowest partition has reached, or -1. Sent when it changes, while
     * partitions can still be discovered.
     *
     * @param idle whether none of its partitions holds event time back
     */
    record TimeReached(long timestamp, boolean idle) implements ReaderEvent {
        /** What holds for a reader that has sent none. */
        public static final TimeReached START = new TimeReached(-1, false);
    }
}
