package io.kafkasrc.wire;

import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What to ask one broker for.
 *
 * @param maxBytes for the whole answer. A broker exceeds it if the first batch does.
 * @param rack where the client is, or empty
 */
public record FetchQuery(
        List<Part> parts, int maxWaitMillis, int minBytes, int maxBytes, IsolationLevel isolation, String rack) {

    /**
     * What to ask for from one partition.
     *
     * @param leaderEpoch the epoch that the leader is believed to be in, so that a deposed one refuses
     * @param lastEpoch the epoch of the batch before {@code offset}, so that a truncated log says so
     */
    public record Part(
            TopicPartition partition,
            @Nullable UUID topicId,
            long offset,
            int maxBytes,
            @Nullable Integer leaderEpoch,
            @Nullable Integer lastEpoch) {}
}
