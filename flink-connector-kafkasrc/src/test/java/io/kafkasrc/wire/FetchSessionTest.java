package io.kafkasrc.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.clients.FetchSessionHandler;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.utils.LogContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An error for a whole fetch, which names no partition. */
class FetchSessionTest {
    private static final TopicPartition PARTITION = new TopicPartition("clicks", 0);

    private static FetchAnswer answerTo(Errors error) {
        FetchSession session = new FetchSession(new FetchSessionHandler(new LogContext(), 1), true);
        FetchQuery query = new FetchQuery(
                List.of(new FetchQuery.Part(PARTITION, null, 0, 1, null, null)),
                0,
                1,
                1,
                IsolationLevel.READ_COMMITTED,
                "");
        session.request(query);
        return session.answer(
                query,
                FetchResponse.of(new FetchResponseData().setErrorCode(error.code())),
                ApiKeys.FETCH.latestVersion());
    }

    @ParameterizedTest
    @EnumSource(names = {"FETCH_SESSION_ID_NOT_FOUND", "INVALID_FETCH_SESSION_EPOCH", "FETCH_SESSION_TOPIC_ID_ERROR"})
    void lostSessionIsNoNewsOfAnyPartition(Errors error) {
        assertThat(answerTo(error).partitions()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"UNKNOWN_SERVER_ERROR", "INVALID_REQUEST"})
    void anyOtherErrorIsEachPartitionsAndIsRetried(Errors error) {
        assertThat(answerTo(error).partitions())
                .hasEntrySatisfying(
                        PARTITION,
                        news -> assertThat(news.outcome()).isEqualTo(new Outcome(Outcome.Kind.RETRY, error.name())));
    }
}
