package io.kafkasrc.e2e.reading;

import static io.kafkasrc.api.OffsetsInitializer.committedOffsets;
import static io.kafkasrc.api.OffsetsInitializer.earliest;
import static io.kafkasrc.api.OffsetsInitializer.latest;
import static io.kafkasrc.api.OffsetsInitializer.offsets;
import static io.kafkasrc.api.OffsetsInitializer.timestamp;
import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static io.kafkasrc.e2e.reading.Reads.eventually;
import static io.kafkasrc.e2e.reading.Reads.numbered;
import static io.kafkasrc.e2e.reading.Reads.start;
import static io.kafkasrc.e2e.reading.Reads.strings;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every start and stop position, on a partition whose offsets 2 to 9 are left, each written at 1,000 times itself. */
@ExtendWith(TestFlink.class)
@SuppressWarnings("deprecation") // OffsetResetStrategy
class PositionsTest {
    private static final TestKafka KAFKA = TestKafka.shared();
    private static final String TOPIC = KAFKA.newTopic("positions", 1);
    private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);
    private static final String AT_SIX = uniqueName("at-six");
    private static final String NEW_GROUP = uniqueName("new");

    @BeforeAll
    static void write() {
        KAFKA.produce(IntStream.range(0, 10)
                .mapToObj(i -> timed(TOPIC, 1000L * i, "" + i))
                .toList());
        KAFKA.deleteRecords(TOPIC, 0, 2);
        KAFKA.commit(AT_SIX, TOPIC, 0, 6);
    }

    static Stream<Arguments> ranges() {
        return Stream.of(
                Arguments.of(earliest(), latest(), NEW_GROUP, 2, 10),
                Arguments.of(latest(), latest(), AT_SIX, 10, 10),
                Arguments.of(timestamp(3000), timestamp(7000), AT_SIX, 3, 7),
                Arguments.of(timestamp(3001), timestamp(99_000), AT_SIX, 4, 10),
                Arguments.of(committedOffsets(), latest(), AT_SIX, 6, 10),
                Arguments.of(committedOffsets(OffsetResetStrategy.EARLIEST), latest(), NEW_GROUP, 2, 10),
                Arguments.of(committedOffsets(OffsetResetStrategy.LATEST), latest(), NEW_GROUP, 10, 10),
                Arguments.of(offsets(Map.of(PARTITION, 4L)), committedOffsets(), AT_SIX, 4, 6),
                Arguments.of(offsets(Map.of(PARTITION, 8L)), committedOffsets(), AT_SIX, 8, 8),
                Arguments.of(earliest(), committedOffsets(OffsetResetStrategy.EARLIEST), NEW_GROUP, 2, 10),
                Arguments.of(offsets(Map.of()), offsets(Map.of(PARTITION, 8L)), AT_SIX, 6, 8),
                Arguments.of(offsets(Map.of(PARTITION, -2L)), offsets(Map.of(PARTITION, -1L)), AT_SIX, 2, 10));
    }

    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource("ranges")
    void readGivesItsRange(OffsetsInitializer from, OffsetsInitializer to, String group, int first, int end) {
        KafkaSourceBuilder<String> source =
                strings(KAFKA, TOPIC).setGroupId(group).setStartingOffsets(from);
        Reads.Running<String> streaming = start(source.setUnbounded(to));
        Reads.Running<String> batch = start(
                TestFlink.env(1).setRuntimeMode(RuntimeExecutionMode.BATCH),
                source.setBounded(to).build());

        assertThat(streaming.awaitEnd()).isEqualTo(numbered(first, end));
        assertThat(batch.awaitEnd()).isEqualTo(numbered(first, end));
    }

    @Test
    void groupWithoutACommitFailsNamingTheGroup() {
        start(strings(KAFKA, TOPIC).setGroupId(NEW_GROUP).setStartingOffsets(committedOffsets()))
                .assertFailure()
                .contains(NEW_GROUP, TOPIC, "setStartingOffsets");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 11})
    void startOutsideTheLogFails(long offset) {
        start(strings(KAFKA, TOPIC).setStartingOffsets(offsets(Map.of(PARTITION, offset))))
                .assertFailure()
                .contains(PARTITION.toString(), "scan.on-data-loss");
    }

    @Test
    void startInTheFutureEmitsNoEarlierRecord() {
        String topic = KAFKA.newTopic("future", 1);
        long future = System.currentTimeMillis() + Duration.ofMinutes(30).toMillis();
        KAFKA.produce(topic, 0, "old");
        String group = uniqueName("future");
        Reads.Running<String> read = start(strings(KAFKA, topic)
                .setStartingOffsets(timestamp(future))
                .setGroupId(group)
                .setProperty("enable.auto.commit", "true")
                .setProperty("auto.commit.interval.ms", "50"));
        eventually().until(() -> KAFKA.committedOffsets(group).containsValue(1L));

        KAFKA.produce(List.of(timed(topic, future - 1, "early"), timed(topic, future, "on time")));

        read.awaitValues(List.of("on time"));
    }

    @Test
    void kafkaTimestampIsTheRecordsTimestamp() {
        DataStream<Long> timestamps = TestFlink.env(1)
                .fromSource(
                        strings(KAFKA, TOPIC).setBounded(timestamp(4000)).build(),
                        WatermarkStrategy.forMonotonousTimestamps(),
                        "kafka")
                .process(new Reads.Timestamps());

        assertThat(start(timestamps).awaitEnd()).containsExactly(2000L, 3000L);
    }

    private static ProducerRecord<byte[], byte[]> timed(String topic, long time, String value) {
        return new ProducerRecord<>(topic, 0, time, null, bytes(value));
    }
}
