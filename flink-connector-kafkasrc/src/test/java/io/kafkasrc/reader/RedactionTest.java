package io.kafkasrc.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.batch.RecordCursor;
import io.kafkasrc.batch.TestBatches;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
    private static final String PAYLOAD = "{\"card\":4111222233334444,\"name\":hunter}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Unknown magic byte!                          | Unknown magic byte!
            Failed to parse JSON '{"card":4111}'.        | Failed to parse JSON [...]
            For input string: x                          | For input string: [...]
            Cannot use hunter here                       | Cannot use [...]
            Too large a number 4111222233334444          | Too large a number [...]
            Bad bytes [123, 34, 99]                      | Bad bytes [...]
            """)
    void messageIsCutWhereItStartsToQuote(String message, String shown) {
        assertThat(Redaction.of(new IOException(message), record())).hasMessage(shown);
    }

    @Test
    void noPartOfAStackTraceHasThePayload() {
        IOException failure = new IOException(PAYLOAD, new IllegalStateException("near " + PAYLOAD));
        failure.addSuppressed(new IOException(PAYLOAD));

        assertThat(ExceptionUtils.stringifyException(Redaction.of(failure, record())))
                .contains(
                        "java.io.IOException",
                        "Caused by: java.lang.IllegalStateException: near [...]",
                        "noPartOfAStackTraceHasThePayload")
                .doesNotContain("4111", "hunter");
    }

    @Test
    void decodersOwnExplanationIsShownWhole() {
        Exception failure =
                new IOException("wrapped", new BadRecordException("Set 'x' = 'y'.", new IOException(PAYLOAD)));

        assertThat(Redaction.summary(Redaction.of(failure, record()))).isEqualTo("Set 'x' = 'y'.");
    }

    private static RecordView record() {
        ByteBuffer batch = MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(PAYLOAD.getBytes(UTF_8)))
                .buffer();
        RecordCursor cursor = new RecordCursor();
        cursor.reset(TestBatches.PARTITION, batch.array(), 0, batch.limit(), 0, 1);
        cursor.next();
        return cursor;
    }
}
