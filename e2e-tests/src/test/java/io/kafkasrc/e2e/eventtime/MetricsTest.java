package io.kafkasrc.e2e.eventtime;

import static io.kafkasrc.broker.Topics.result;
import static io.kafkasrc.e2e.eventtime.WatchedJob.START;
import static io.kafkasrc.e2e.eventtime.WatchedJob.source;
import static io.kafkasrc.e2e.eventtime.WatchedJob.write;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestFlink.class)
class MetricsTest {
    private static final WatermarkStrategy<Integer> ASCENDING = WatermarkStrategy.forMonotonousTimestamps();
    private static final String CLIENT = "KafkaSourceReader.KafkaConsumer.";

    private final TestKafka kafka = TestKafka.shared();

    private long bytesOnBroker(String topic) {
        List<Integer> brokers = result(kafka.admin().describeCluster().nodes()).stream()
                .map(Node::id)
                .toList();
        return result(kafka.admin().describeLogDirs(brokers).allDescriptions()).values().stream()
                .flatMap(directories -> directories.values().stream())
                .flatMap(directory -> directory.replicaInfos().entrySet().stream())
                .filter(replica -> replica.getKey().topic().equals(topic))
                .mapToLong(replica -> replica.getValue().size())
                .sum();
    }

    @Test
    void valuesAreTheBrokersOwn() throws Exception {
        String topic = kafka.newTopic("figures", 2);
        write(topic, 0, 300, 100, i -> 2L * i);
        write(topic, 1, 200, 100, i -> i);
        StreamExecutionEnvironment env = TestFlink.env(1);
        env.enableCheckpointing(100);
        long began = System.currentTimeMillis();
        WatchedJob job = new WatchedJob().start(env, source(topic).setGroupId(topic), ASCENDING);
        Map<TopicPartition, Long> ends = kafka.endOffsets(topic);
        ends.forEach((partition, end) -> {
            String prefix = topic + ".partition." + partition.partition();
            job.awaitMetric(prefix + ".committedOffset", end);
            job.awaitMetric(prefix + ".currentOffset", end - 1);
            job.awaitMetric(prefix + ".recordsLag", 0);
        });
        assertThat(kafka.committedOffsets(topic)).isEqualTo(ends);

        long bytes = bytesOnBroker(topic);
        Map.of("numBytesIn", bytes, "bytes-consumed-total", bytes, "numRecordsIn", 500L, "records-consumed-total", 500L)
                .forEach((name, value) -> job.awaitMetric(name, value));
        List.of("pendingRecords", "pendingBytes", "bufferedBytes", "unreachableBrokers", "commitsFailed", "gaps")
                .forEach(name -> job.awaitMetric(name, 0));
        assertThat(job.metric("commit-total")).isPositive().isLessThanOrEqualTo(job.metric("commitsSucceeded"));
        assertThat(job.metric("assigned-partitions")).isEqualTo(2);
        assertThat(job.metric("start-time-ms")).isBetween(began, System.currentTimeMillis());

        assertThat(job.metric("currentFetchEventTimeLag"))
                .isBetween(began - START - 600, System.currentTimeMillis() - START);
        assertThat(job.values("watermarkHolder")).containsExactly(topic + "-1");
        assertThat(job.metric("watermarkHolderPartition")).isOne();
        assertThat(job.values("unassignedSplits")).containsExactly(0L);
    }

    @Test
    void gapsAndBadRecordsAreCounted() throws Exception {
        String topic = kafka.newTopic("losses", 1);
        write(topic, 0, 50, 1, i -> i);
        write(topic, 0, 3, 0, i -> i);
        kafka.deleteRecords(topic, 0, 20);
        WatchedJob job = new WatchedJob()
                .start(
                        1,
                        source(topic)
                                .setStartingOffsets(
                                        OffsetsInitializer.offsets(Map.of(new TopicPartition(topic, 0), 5L)))
                                .setOnDataLoss(OnDataLoss.CONTINUE)
                                .setOnBadRecord(OnBadRecord.SKIP),
                        ASCENDING);
        Map.of("numRecordsInErrors", 3, "numRecordsIn", 33, "recordsLost", 15, "gaps", 1, "records-lead-min", 33)
                .forEach((name, value) -> job.awaitMetric(name, value));
    }

    @Test
    void pendingRecordsAreTrueBeforeTheFirstRecordAndUnderBackPressure() throws Exception {
        String topic = kafka.newTopic("pending", 2);
        write(topic, 0, 2000, 1000, i -> i);
        WatchedJob job =
                new WatchedJob().block().start(1, source(topic).setBufferMemory(MemorySize.ofMebiBytes(1)), ASCENDING);
        job.awaitMetric("pendingRecords", 2000);
        job.awaitValue("a full buffer", () -> job.metric("bufferedBytes") > 200_000, true);

        write(topic, 1, 700, 1000, i -> i);
        job.awaitMetric("pendingRecords", 2700);
        assertThat(job.metric("partition.1.recordsLag")).isEqualTo(700);
        assertThat(job.metric("pendingBytes")).isCloseTo(bytesOnBroker(topic), withinPercentage(3));
        assertThat(job.metric("bufferedBytes")).isLessThanOrEqualTo(1 << 20);
        assertThat(job.arrivals).isEmpty();

        job.unblock();
        job.awaitMetric("pendingRecords", 0);
    }

    @Test
    void namesAreApachesAndAllAreInTheManual() throws Exception {
        String topic = kafka.newTopic("names", 1);
        write(topic, 0, 1);
        StreamExecutionEnvironment env = TestFlink.env(1);
        env.fromSource(
                        org.apache.flink.connector.kafka.source.KafkaSource.<String>builder()
                                .setBootstrapServers(kafka.bootstrapServers())
                                .setTopics(topic)
                                .setGroupId(topic)
                                .setValueOnlyDeserializer(new SimpleStringSchema())
                                .build(),
                        WatermarkStrategy.noWatermarks(),
                        "apache")
                .sinkTo(new DiscardingSink<>())
                .name("discard");
        WatchedJob job = new WatchedJob().start(env, source(topic), WatermarkStrategy.noWatermarks());
        job.awaitCount(1);
        job.awaitValue("Apache's lag", () -> names(job, "apache").contains("pendingRecords"), true);
        Set<String> ours = names(job, WatchedJob.SOURCE);
        Set<String> apaches = names(job, "apache");

        // What the Kubernetes operator's autoscaler looks for on a source operator.
        assertThat(ours)
                .contains("numRecordsIn", "numRecordsInPerSecond", "numRecordsOut", "pendingRecords")
                .contains("KafkaSourceReader.topic." + topic + ".partition.0.currentOffset");
        assertThat(apaches).filteredOn(name -> !name.startsWith(CLIENT)).isSubsetOf(ours);
        assertThat(ours).filteredOn(name -> name.startsWith(CLIENT)).isSubsetOf(apaches);
        for (String name : List.of("version", "commit-id")) {
            assertThat(job.values(CLIENT + name))
                    .hasSize(2)
                    .containsOnly(job.values(CLIENT + name).get(0));
        }
        String manual = Files.readString(Path.of("..", "docs", "monitoring.md"));
        assertThat(ours)
                .filteredOn(name -> name.startsWith("KafkaSourceReader."))
                .allMatch(name -> manual.contains("`" + name.substring(name.lastIndexOf('.') + 1) + "`"));
    }

    /** The metrics of a source operator, by their names within it. */
    private static Set<String> names(WatchedJob job, String source) {
        String scope = "Source: " + source + ".0.";
        return TestFlink.metrics().getMetricsByIdentifiers(job.client.getJobID()).keySet().stream()
                .filter(identifier -> identifier.contains(scope))
                .map(identifier -> identifier.substring(identifier.indexOf(scope) + scope.length()))
                .collect(toCollection(TreeSet::new));
    }
}
