package io.kafkasrc.wire;

import io.kafkasrc.state.TopicIds;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.FetchSessionHandler;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FetchMetadata;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;

/** The fetch session with one broker, which lets requests and answers name only the partitions that changed. */
final class FetchSession {
    private static final short LAST_VERSION_WITH_NAMES = 12;

    /** These say only that the session must be begun again. */
    private static final Set<Errors> SESSION_ERRORS = EnumSet.of(
            Errors.FETCH_SESSION_ID_NOT_FOUND, Errors.INVALID_FETCH_SESSION_EPOCH, Errors.FETCH_SESSION_TOPIC_ID_ERROR);

    private final FetchSessionHandler handler;
    private final boolean lasting;
    private Map<TopicPartition, PartitionAnswer> unchanged = Map.of();
    private int id = FetchMetadata.INVALID_SESSION_ID;

    /** One that is not {@code lasting} serves a single fetch, and takes no slot in the broker's cache. */
    FetchSession(FetchSessionHandler handler, boolean lasting) {
        this.lasting = lasting;
        this.handler = handler;
    }

    FetchRequest.Builder request(FetchQuery query) {
        FetchSessionHandler.Builder next = handler.newBuilder(query.parts().size(), false);
        for (FetchQuery.Part part : query.parts()) {
            next.add(
                    part.partition(),
                    new FetchRequest.PartitionData(
                            TopicIds.toKafka(part.topicId()),
                            part.offset(),
                            FetchRequest.INVALID_LOG_START_OFFSET,
                            part.maxBytes(),
                            Optional.ofNullable(part.leaderEpoch()),
                            Optional.ofNullable(part.lastEpoch())));
        }
        FetchSessionHandler.FetchRequestData changes = next.build();
        short version = changes.canUseTopicIds() ? ApiKeys.FETCH.latestVersion() : LAST_VERSION_WITH_NAMES;
        return FetchRequest.Builder.forConsumer(version, query.maxWaitMillis(), query.minBytes(), changes.toSend())
                .isolationLevel(query.isolation())
                .setMaxBytes(query.maxBytes())
                .metadata(lasting ? changes.metadata() : FetchMetadata.LEGACY)
                .removed(changes.toForget())
                .replaced(changes.toReplace())
                .rackId(query.rack());
    }

    FetchAnswer answer(FetchQuery query, FetchResponse response, short version) {
        if (!handler.handleResponse(response, version)) {
            // The session was evicted or refused; the handler makes the next request a full one.
            unchanged = Map.of();
            return new FetchAnswer(refusals(query, response.error()), response.throttleTimeMs());
        }
        id = response.sessionId();
        Map<TopicPartition, FetchResponseData.PartitionData> changed =
                response.responseData(handler.sessionTopicNames(), version);
        Map<TopicPartition, PartitionAnswer> answers = new HashMap<>();
        Map<TopicPartition, PartitionAnswer> nextUnchanged = new HashMap<>();
        for (FetchQuery.Part part : query.parts()) {
            FetchResponseData.PartitionData data = changed.get(part.partition());
            PartitionAnswer answer = data != null ? PartitionAnswer.of(data) : unchanged.get(part.partition());
            if (answer == null) {
                continue;
            }
            // A broker that throttles leaves out partitions that did change.
            if (data != null || response.throttleTimeMs() == 0) {
                answers.put(part.partition(), answer);
            }
            if (answer.outcome().kind() == Outcome.Kind.OK) {
                nextUnchanged.put(part.partition(), data != null ? answer.unchanged() : answer);
            }
        }
        unchanged = nextUnchanged;
        return new FetchAnswer(answers, response.throttleTimeMs());
    }

    /** An error of the whole request is retried, as {@code KafkaConsumer} does, but as trouble with each partition. */
    private static Map<TopicPartition, PartitionAnswer> refusals(FetchQuery query, Errors error) {
        Map<TopicPartition, PartitionAnswer> refusals = new HashMap<>();
        if (error != Errors.NONE && !SESSION_ERRORS.contains(error)) {
            PartitionAnswer refusal = PartitionAnswer.of(new Outcome(Outcome.Kind.RETRY, error.name()));
            query.parts().forEach(part -> refusals.put(part.partition(), refusal));
        }
        return refusals;
    }

    void failed(Exception cause) {
        handler.handleError(cause);
        unchanged = Map.of();
    }

    /** The request that frees the session's slot in the broker's cache, if it has one. */
    Optional<FetchRequest.Builder> farewell() {
        return id == FetchMetadata.INVALID_SESSION_ID
                ? Optional.empty()
                : Optional.of(FetchRequest.Builder.forConsumer(ApiKeys.FETCH.latestVersion(), 0, 0, Map.of())
                        .metadata(new FetchMetadata(id, FetchMetadata.FINAL_EPOCH)));
    }
}
