package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.broker.Topics;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.connectors.kafka.table.KafkaConnectorOptions;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What docs/migration.md says that Apache's connector does. Nothing here runs ours. */
@ExtendWith(TestFlink.class)
class ApacheDefaultsTest {
    private static final String FROM_EARLIEST = ", 'scan.startup.mode' = 'earliest-offset'";
    private static final String TO_LATEST = ", 'scan.bounded.mode' = 'latest-offset'";

    private final TestKafka kafka = TestKafka.shared();
    private final String topic = kafka.newTopic("apache", 1);
    private final TopicPartition partition = new TopicPartition(topic, 0);

    @TempDir
    Path savepoints;

    @Test
    void abortedRecordsAreEmittedAndTheCommitStaysBeforeTheMarker() throws Exception {
        try (var producer = kafka.producer(Map.of("transactional.id", topic, "retry.backoff.ms", 10))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, TestKafka.bytes("aborted")));
            producer.flush();
            producer.abortTransaction();
        }
        await().until(() -> kafka.endOffsets(topic).containsValue(2L));

        RunningJob job = start(source(topic).setGroupId(topic)).awaitValues("aborted");

        job.await("the commit", () -> kafka.committedOffsets(topic).equals(Map.of(partition, 1L)));
    }

    @Test
    void deletedRecordsAndARecreatedTopicAreSkippedWithoutAnError() throws Exception {
        kafka.produce(topic, 0, "read");
        String savepoint = start(source(topic)).awaitValues("read").stop(savepoints);

        kafka.produce(topic, 0, "lost", "kept");
        kafka.deleteRecords(topic, 0, 2);
        restore(source(topic), savepoint).awaitValues("read", "kept").stop(savepoints);
        start(source(topic).setStartingOffsets(OffsetsInitializer.offsets(Map.of(partition, 1L))))
                .awaitValues("kept")
                .stop(savepoints);

        kafka.deleteTopic(topic);
        kafka.createTopic(topic, 1);
        kafka.produce(topic, 0, "passed over", "new");
        restore(source(topic), savepoint).awaitValues("read", "new");
    }

    @Test
    void deletedTopicIsCreatedAgain() throws Exception {
        kafka.produce(topic, 0, "a");
        RunningJob job = start(source(topic)).awaitValues("a");

        Topics.result(kafka.admin().deleteTopics(List.of(topic)).all());

        job.await(
                "an empty topic",
                () -> Topics.result(kafka.admin().listTopics().names()).contains(topic) && isEmpty(topic));
    }

    @Test
    void removedTopicIsStillReadAddedTopicStartsAtItsFirstRecordAndANewStopLeavesOldPartitionsAlone() throws Exception {
        kafka.produce(topic, 0, "first");
        String savepoint = start(source(topic)).awaitValues("first").stop(savepoints);
        String added = kafka.newTopic("added", 1);
        kafka.produce(topic, 0, "removed");
        kafka.produce(added, 0, "older than the restore");

        restore(source(added).setStartingOffsets(OffsetsInitializer.latest()), savepoint)
                .awaitValues("first", "removed", "older than the restore");
        restore(source(topic).setUnbounded(OffsetsInitializer.offsets(Map.of(partition, 1L))), savepoint)
                .awaitValues("first", "removed");
    }

    @Test
    void discoveryIsEveryFiveMinutes() {
        assertThat(Duration.ofMillis(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.defaultValue()))
                .isEqualTo(KafkaConnectorOptions.SCAN_TOPIC_PARTITION_DISCOVERY.defaultValue())
                .hasMinutes(5);
    }

    @Test
    void topicsWithTheSameHashShareAReaderAndTheEmptyOneHoldsEventTime() throws Exception {
        String alike = Stream.generate(() -> TestKafka.uniqueName("alike"))
                .filter(name -> (name.hashCode() & 1) == (topic.hashCode() & 1))
                .findFirst()
                .orElseThrow();
        kafka.createTopic(alike, 1);
        kafka.produce(topic, 0, "a");
        kafka.produce(alike, 0, "b");

        RunningJob job = RunningJob.of(source(topic, alike).build())
                .watermarks(WatermarkStrategy.forMonotonousTimestamps())
                .start()
                .awaitValues("a", "b");
        RunningJob gathered = RunningJob.of(source(topic).build())
                .watermarks(WatermarkStrategy.forMonotonousTimestamps())
                .through(DataStream::global)
                .start()
                .awaitValues("a");

        assertThat(job.valuesByReader().values()).map(List::size).containsExactlyInAnyOrder(2, 0);
        gathered.await("a reader's watermark", () -> gathered.gauge("kafka\\.\\d\\.currentOutputWatermark") > 0);
        assertThat(gathered.awaitCheckpoint().gauge("Map\\.0\\.currentInputWatermark"))
                .isEqualTo(Long.MIN_VALUE);
    }

    @Test
    void clientIdIsThePrefixAndTheSubtask() throws Exception {
        kafka.produce(topic, 0, "a");

        start(source(topic).setClientIdPrefix(topic).setProperty("client.id", topic + "-ignored"))
                .awaitValues("a");

        ObjectName consumers = new ObjectName("kafka.consumer:type=app-info,id=" + topic + "*");
        assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(consumers, null))
                .map(name -> name.getKeyProperty("id"))
                .containsExactly(topic + "-0");
    }

    @Test
    void startInTheFutureEmitsWhateverComes() throws Exception {
        long future = System.currentTimeMillis() + Duration.ofHours(1).toMillis();
        RunningJob job = start(source(topic).setStartingOffsets(OffsetsInitializer.timestamp(future)))
                .awaitSplits(1);

        kafka.produce(topic, 0, "early");

        job.awaitValues("early");
    }

    @Test
    void tombstoneFailsASchemaThatCannotTakeNull() throws Exception {
        kafka.produce(List.of(new ProducerRecord<>(topic, TestKafka.bytes("key"), null)));

        assertThat(start(source(topic)).awaitFailure()).contains("NullPointerException");
    }

    @Test
    void recordWithoutAKeyIsDroppedUnlessTheKeyFormatIsRaw() throws Exception {
        kafka.produce(topic, 0, "{\"v\":1}");
        String keyed = FROM_EARLIEST + TO_LATEST + ", 'key.fields' = 'k', 'key.format' = ";

        assertThat(Collected.all(table("kafka", "", keyed + "'json'"), "SELECT v FROM t"))
                .isEmpty();
        assertThat(Collected.all(table("kafka", "", keyed + "'raw'"), "SELECT v FROM t"))
                .containsExactly(Row.of(1));
    }

    @Test
    void plannerRefusesWhatItLacksAndPushesNothingDown() {
        String query = "SELECT v FROM t WHERE v > 0 LIMIT 1";
        StreamTableEnvironment upsert =
                table("upsert-kafka", " PRIMARY KEY NOT ENFORCED", ", 'key.format' = 'json'" + FROM_EARLIEST);

        assertThatThrownBy(() -> table("kafka", "", "").explainSql(query)).hasStackTraceContaining("group.id");
        assertThatThrownBy(() -> upsert.explainSql(query))
                .hasStackTraceContaining("Unsupported options:\n\nscan.startup.mode");
        assertThat(table("kafka", "", FROM_EARLIEST + TO_LATEST).explainSql(query))
                .contains("TableSourceScan")
                .doesNotContain("project=", "filter=", "limit=");
    }

    private boolean isEmpty(String name) {
        try {
            return kafka.endOffsets(name).containsValue(0L);
        } catch (RetriableException e) {
            return false;
        }
    }

    private KafkaSourceBuilder<String> source(String... topics) {
        return KafkaSource.<String>builder()
                .setBootstrapServers(kafka.bootstrapServers())
                .setTopics(topics)
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    private static RunningJob start(KafkaSourceBuilder<String> source) throws Exception {
        return restore(source, null);
    }

    private static RunningJob restore(KafkaSourceBuilder<String> source, String savepoint) throws Exception {
        return RunningJob.of(source.build()).readers(1).from(savepoint).start();
    }

    private StreamTableEnvironment table(String connector, String constraint, String moreOptions) {
        StreamTableEnvironment tables = TestFlink.streamingTables(1);
        tables.executeSql("""
                CREATE TABLE t (k STRING%s, v INT) WITH ('connector' = '%s', 'topic' = '%s', 'value.format' = 'json',
                  'properties.bootstrap.servers' = '%s'%s)""".formatted(constraint, connector, topic, kafka.bootstrapServers(), moreOptions));
        return tables;
    }
}
