package io.kafkasrc.state;

import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A partition, with a position and perhaps a stop.
 *
 * @param topicId null where it is unknown: the state is Apache's, or the broker is old
 * @param generation rises whenever the enumerator moves or repositions the split, so that a stale copy is recognised
 * @param stop the first offset not to emit, or null if the split never ends
 */
public record Split(
        TopicPartition partition,
        @Nullable UUID topicId,
        int generation,
        Position position,
        @Nullable Offset stop,
        Origin origin)
        implements SourceSplit, Serializable {

    /** How a split reached its reader. Flink hands over restored and assigned splits through the same call. */
    public enum Origin {
        /** From a reader's snapshot. It is held, unread, until the enumerator says whether to keep it. */
        RESTORED,
        /** From the enumerator. */
        ASSIGNED,
        /** From the enumerator, and no state rests on it. If the log's start overtakes it before the first fetch, it is no gap. */
        ASSIGNED_AT_LOG_START
    }

    @Override
    public String splitId() {
        return partition.toString();
    }

    /** Short, since Flink formats every split that it assigns, in case it needs an error message. */
    @Override
    public String toString() {
        return partition + " at " + position.next() + (stop == null ? "" : " until " + stop);
    }

    /** Whether the position and any stop are numbers, so that the split can be read. */
    public boolean isResolved() {
        return position.next() instanceof Offset.At && (stop == null || stop instanceof Offset.At);
    }

    /** Whether the position has reached the stop. */
    public boolean isFinished() {
        return position.next() instanceof Offset.At next
                && stop instanceof Offset.At end
                && next.value() >= end.value();
    }

    /** This split at another position. */
    public Split withPosition(Position newPosition) {
        return new Split(partition, topicId, generation, newPosition, stop, origin);
    }

    /** This split with another stop. */
    public Split withStop(@Nullable Offset newStop) {
        return new Split(partition, topicId, generation, position, newStop, origin);
    }

    /** This split in another generation. */
    public Split withGeneration(int newGeneration) {
        return new Split(partition, topicId, newGeneration, position, stop, origin);
    }

    /** This split, arriving another way. */
    public Split withOrigin(Origin newOrigin) {
        return new Split(partition, topicId, generation, position, stop, newOrigin);
    }

    /** This split under another topic id. Leader epochs mean nothing across topics, so the epoch is forgotten. */
    public Split withTopicId(@Nullable UUID newTopicId) {
        if (Objects.equals(topicId, newTopicId)) {
            return this;
        }
        Position kept = new Position(position.next(), null, position.lastEmitted(), position.notBefore());
        return new Split(partition, newTopicId, generation, kept, stop, origin);
    }
}
