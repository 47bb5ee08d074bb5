package io.kafkasrc.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutcomeTest {
    @ParameterizedTest
    @CsvSource({
        "NONE, OK",
        "OFFSET_OUT_OF_RANGE, OUT_OF_RANGE",
        "TOPIC_AUTHORIZATION_FAILED, DENIED",
        "UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN",
        "UNKNOWN_TOPIC_ID, UNKNOWN",
        "INCONSISTENT_TOPIC_ID, UNKNOWN",
        "NOT_LEADER_OR_FOLLOWER, RETRY",
        "LEADER_NOT_AVAILABLE, RETRY",
        "REPLICA_NOT_AVAILABLE, RETRY",
        "FENCED_LEADER_EPOCH, RETRY",
        "UNKNOWN_LEADER_EPOCH, RETRY",
        "OFFSET_NOT_AVAILABLE, RETRY",
        "KAFKA_STORAGE_ERROR, RETRY",
        "LISTENER_NOT_FOUND, RETRY",
        "REQUEST_TIMED_OUT, RETRY",
        "UNKNOWN_SERVER_ERROR, RETRY",
        "CORRUPT_MESSAGE, FATAL",
        "UNSUPPORTED_COMPRESSION_TYPE, FATAL",
        "INVALID_TOPIC_EXCEPTION, FATAL"
    })
    void errorOfFetchOrMetadataHasItsRemedy(Errors error, Outcome.Kind kind) {
        assertThat(Outcome.of(error.code())).isEqualTo(new Outcome(kind, error.name()));
    }

    @Test
    void errorThatIsNewerThanTheClientIsRetried() {
        assertThat(Outcome.of(Short.MAX_VALUE).kind()).isEqualTo(Outcome.Kind.RETRY);
    }
}
