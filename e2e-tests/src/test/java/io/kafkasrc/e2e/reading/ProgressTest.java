package io.kafkasrc.e2e.reading;

import static io.kafkasrc.api.OffsetsInitializer.latest;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static io.kafkasrc.e2e.reading.Reads.eventually;
import static io.kafkasrc.e2e.reading.Reads.inTransaction;
import static io.kafkasrc.e2e.reading.Reads.numbered;
import static io.kafkasrc.e2e.reading.Reads.readAll;
import static io.kafkasrc.e2e.reading.Reads.start;
import static io.kafkasrc.e2e.reading.Reads.strings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.KafkaSourceOptions;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints, commits, and the connector's own keys among the properties. */
@ExtendWith(TestFlink.class)
class ProgressTest {
    private final TestKafka kafka = TestKafka.shared();
    private final String topic = kafka.newTopic("progress", 1);
    private final String group = uniqueName("group");
    private final KafkaSourceBuilder<String> source = strings(kafka, topic).setGroupId(group);

    @Test
    void taskFailureInTheMiddleOfBatchesLosesAndRepeatsNothing() throws Exception {
        kafka.growTopic(topic, 3);
        for (int partition = 0; partition < 3; partition++) {
            kafka.produce(topic, partition, numbered(1000 * partition, 1000 * (partition + 1)));
        }
        StreamExecutionEnvironment env = TestFlink.env(
                        2,
                        Configuration.fromMap(Map.of(
                                "restart-strategy.type", "fixed-delay", "restart-strategy.fixed-delay.delay", "0 s")))
                .enableCheckpointing(20);

        // The collecting sink hands over only what a checkpoint covers. It is open by the time of the failure, which
        // waits for a checkpoint.
        List<String> values = env.fromSource(
                        source.setBounded(latest()).build(), WatermarkStrategy.noWatermarks(), "kafka")
                .map(new FailingOnce())
                .executeAndCollect(10_000);

        assertThat(FailingOnce.FAILED).isTrue();
        assertThat(values).containsExactlyInAnyOrderElementsOf(numbered(0, 3000));
    }

    @Test
    void lastCheckpointOfABoundedReadCommitsPastTheMarker() {
        try (var producer = inTransaction(kafka, topic, "a")) {
            producer.commitTransaction();
        }
        eventually().until(() -> kafka.endOffsets(topic).containsValue(2L));

        start(
                        TestFlink.env(1).enableCheckpointing(100),
                        source.setBounded(latest()).build())
                .awaitEnd();

        eventually()
                .untilAsserted(() -> assertThat(kafka.committedOffsets(group)).isEqualTo(kafka.endOffsets(topic)));
    }

    @Test
    void nothingIsCommittedWhenTurnedOffOrWithoutCheckpoints() {
        kafka.produce(topic, 0, "a");

        assertThat(readAll(source)).containsExactly("a");
        source.setProperty(KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key(), "false");
        assertThat(start(TestFlink.env(1).enableCheckpointing(100), source.build())
                        .awaitEnd())
                .containsExactly("a");

        assertThat(kafka.committedOffsets(group)).isEmpty();
    }

    @Test
    void decodersExceptionNamesThePlaceAndThePositionStaysBeforeIt() {
        kafka.produce(topic, 0, "1", "2", "three", "4");

        Reads.Running<String> read =
                start(source.setProperty("enable.auto.commit", "true").setValueOnlyDeserializer(new Numbers()));

        read.assertFailure().contains(topic + "-0 at offset 2", "NumberFormatException", "setOnBadRecord");
        assertThat(read.values()).containsExactly("1", "2");
        eventually()
                .untilAsserted(() -> assertThat(kafka.committedOffsets(group)).containsValue(2L));
    }

    @Test
    void discoveryIntervalAmongThePropertiesFindsANewPartition() {
        kafka.produce(topic, 0, "old");
        Reads.Running<String> read =
                start(source.setProperty(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), "100"));
        read.awaitValues(List.of("old"));

        kafka.growTopic(topic, 2);
        kafka.produce(topic, 1, "new");

        // Well inside the default interval.
        eventually().atMost(Duration.ofSeconds(20)).until(() -> read.values().contains("new"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void clientMetricsAreRegisteredUnlessTurnedOff(boolean wanted) {
        kafka.produce(topic, 0, "a");
        Reads.Running<String> read =
                start(source.setProperty(KafkaSourceOptions.REGISTER_KAFKA_CONSUMER_METRICS.key(), "" + wanted));
        read.awaitValues(List.of("a"));

        assertThat(TestFlink.metrics()
                        .findMetrics(read.job().getJobID(), "KafkaConsumer")
                        .isEmpty())
                .isEqualTo(!wanted);
    }

    @Test
    void twoSourcesOfOneGroupHaveDistinctClientIdsUnderTheirPrefix() throws Exception {
        kafka.produce(topic, 0, "a");
        String prefix = uniqueName("prefix");
        source.setClientIdPrefix(prefix);
        try (var log = new CapturedLog()) {
            Stream.of(start(source), start(source)).forEach(read -> read.awaitValues(List.of("a")));

            ObjectName enumerators = new ObjectName("kafka.admin.client:type=app-info,id=" + prefix + "-enumerator*");
            assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(enumerators, null))
                    .hasSize(2);
            assertThat(log.lines()).noneMatch(line -> line.contains("InstanceAlreadyExists") || line.contains("mbean"));
        }
    }

    private static final class Numbers extends AbstractDeserializationSchema<String> {
        @Override
        public String deserialize(byte[] value) {
            return Integer.valueOf(new String(value, UTF_8)).toString();
        }
    }

    /** Is slow until records lie on both sides of a completed checkpoint, and then fails. */
    private static final class FailingOnce implements MapFunction<String, String>, CheckpointListener {
        static final AtomicBoolean FAILED = new AtomicBoolean();
        private int records;
        private int checkpoints;

        @Override
        public String map(String value) throws InterruptedException {
            records++;
            if (checkpoints >= 2 && FAILED.compareAndSet(false, true)) {
                throw new IllegalStateException("Failing on purpose.");
            }
            Thread.sleep(FAILED.get() ? 0 : 10);
            return value;
        }

        @Override
        public void notifyCheckpointComplete(long checkpointId) {
            checkpoints += records > 0 ? 1 : 0;
        }
    }
}
