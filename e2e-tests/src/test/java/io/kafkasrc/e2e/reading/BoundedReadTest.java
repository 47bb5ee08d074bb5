package io.kafkasrc.e2e.reading;

import static io.kafkasrc.api.OffsetsInitializer.latest;
import static io.kafkasrc.api.OffsetsInitializer.offsets;
import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static io.kafkasrc.e2e.reading.Reads.eventually;
import static io.kafkasrc.e2e.reading.Reads.inTransaction;
import static io.kafkasrc.e2e.reading.Reads.numbered;
import static io.kafkasrc.e2e.reading.Reads.readAll;
import static io.kafkasrc.e2e.reading.Reads.start;
import static io.kafkasrc.e2e.reading.Reads.strings;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A read with stop offsets ends, however the log does. */
@ExtendWith(TestFlink.class)
class BoundedReadTest {
    private final TestKafka kafka = TestKafka.shared();

    @Test
    void logThatEndsInAMarkerOrAnAbortedBatchFinishes() {
        String topic = kafka.newTopic("markers", 1);
        try (var producer = inTransaction(kafka, topic, "kept")) {
            producer.commitTransaction();
            awaitEndOffset(topic, 2);
            assertThat(readAll(strings(kafka, topic))).containsExactly("kept");

            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, bytes("aborted")));
            producer.flush();
            producer.abortTransaction();
        }
        awaitEndOffset(topic, 4);
        assertThat(readAll(strings(kafka, topic))).containsExactly("kept");
        assertThat(start(strings(kafka, topic).setBounded(at(topic, 3))).awaitEnd())
                .containsExactly("kept");
        assertThat(readAll(strings(kafka, topic).setProperty("isolation.level", "read_uncommitted")))
                .containsExactly("kept", "aborted");
    }

    @Test
    void stopInACompactedGapFinishes() {
        String topic = kafka.newTopic(
                "compacted",
                1,
                Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
        kafka.produce(List.of(keyed(topic, "a"), keyed(topic, "b"), keyed(topic, "b"), keyed(topic, "b")));

        // Only a write rolls a segment, and only a rolled one is cleaned.
        eventually().pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            kafka.produce(List.of(keyed(topic, "b")));
            assertThat(start(strings(kafka, topic).setBounded(at(topic, 3))).awaitEnd())
                    .containsExactly("a");
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void emptyPartitionsAnUnmatchedPatternAndSpareReadersFinish(RuntimeExecutionMode mode) {
        String single = kafka.newTopic("single", 1);
        kafka.produce(single, 0, "only");
        StreamExecutionEnvironment env = TestFlink.env(3).setRuntimeMode(mode);

        DataStream<String> all = Stream.of(
                        strings(kafka, kafka.newTopic("empty", 2)),
                        strings(kafka).setTopicPattern(Pattern.compile(uniqueName("nothing") + ".*")),
                        strings(kafka, single))
                .<DataStream<String>>map(source ->
                        env.fromSource(source.setBounded(latest()).build(), WatermarkStrategy.noWatermarks(), "kafka"))
                .reduce(DataStream::union)
                .orElseThrow();

        assertThat(start(all).awaitEnd()).containsExactly("only");
    }

    @Test
    void openTransactionIsWaitedForAndNamed() {
        String topic = kafka.newTopic("open", 1);
        kafka.produce(topic, 0, "before");
        try (var log = new CapturedLog();
                var producer = inTransaction(kafka, topic, "inside")) {
            kafka.produce(topic, 0, "behind");
            Reads.Running<String> read = start(strings(kafka, topic).setBounded(latest()));
            eventually()
                    .untilAsserted(() -> assertThat(log.linesContaining(topic + "-0"))
                            .anyMatch(line -> line.contains("waits at offset 1 for an open transaction")));
            assertThat(read.values()).containsExactly("before");
            Reads.Running<String> fromLatest =
                    start(strings(kafka, topic).setStartingOffsets(latest()).setBounded(latest()));
            eventually()
                    .until(() -> log.linesContaining(topic + "-0 is to stop").size() == 2);

            kafka.produce(topic, 0, "after the start");
            producer.commitTransaction();

            assertThat(read.awaitEnd()).containsExactly("before", "inside", "behind");
            assertThat(fromLatest.awaitEnd()).containsExactly("inside", "behind");
        }
    }

    @Test
    void stopBeyondTheLogEndWaitsForTheRestAndSaysSo() {
        String topic = kafka.newTopic("beyond", 1);
        kafka.produce(topic, 0, "0");
        try (var log = new CapturedLog()) {
            Reads.Running<String> read = start(strings(kafka, topic).setBounded(at(topic, 3)));
            read.awaitValues(List.of("0"));
            kafka.produce(topic, 0, numbered(1, 5));

            assertThat(read.awaitEnd()).isEqualTo(numbered(0, 3));
            assertThat(log.linesContaining(topic + "-0 stops at offset 3 but ends at 1"))
                    .hasSize(1);
        }
    }

    @Test
    void partitionWithoutAStopOffsetIsReadToItsEnd() {
        String topic = kafka.newTopic("some", 2);
        kafka.produce(topic, 0, "a", "cut");
        kafka.produce(topic, 1, "b", "c");

        assertThat(start(strings(kafka, topic).setBounded(at(topic, 1))).awaitEnd())
                .containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void topicListedTwiceIsReadOnce() {
        String topic = kafka.newTopic("twice", 1);
        kafka.produce(topic, 0, "a");

        assertThat(readAll(strings(kafka).setTopics(topic, topic))).containsExactly("a");
    }

    @Test
    void recordLargerThanEveryFetchLimitArrives() {
        String topic = kafka.newTopic("large", 2, Map.of("max.message.bytes", "4000000"));
        String large = "x".repeat(3_000_000);
        kafka.produce(topic, 0, numbered(0, 100));
        kafka.produce(
                Stream.of("a", large, "b")
                        .map(value -> new ProducerRecord<byte[], byte[]>(topic, 1, null, bytes(value)))
                        .toList(),
                Map.of("max.request.size", 4_000_000));

        List<String> values = readAll(strings(kafka, topic)
                .setProperty("fetch.max.bytes", "1000")
                .setProperty("max.partition.fetch.bytes", "100")
                .setBufferMemory(MemorySize.ofMebiBytes(1)));

        assertThat(values.stream().map(value -> value.equals(large) ? "large" : value))
                .hasSize(103)
                .containsSubsequence("a", "large", "b");
    }

    private void awaitEndOffset(String topic, long end) {
        eventually().until(() -> kafka.endOffsets(topic).containsValue(end));
    }

    private static OffsetsInitializer at(String topic, long offset) {
        return offsets(Map.of(new TopicPartition(topic, 0), offset));
    }

    private static ProducerRecord<byte[], byte[]> keyed(String topic, String key) {
        return new ProducerRecord<>(topic, bytes(key), bytes(key));
    }
}
