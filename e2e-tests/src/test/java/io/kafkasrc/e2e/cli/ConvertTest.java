package io.kafkasrc.e2e.cli;

import static io.kafkasrc.e2e.cli.CountingJob.produce;
import static io.kafkasrc.e2e.cli.CountingJob.ranges;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(TestFlink.class)
class ConvertTest {
    private static final TestKafka KAFKA = TestKafka.shared();

    @TempDir
    Path folder;

    @Test
    void apachesConnectorGoesOnFromAConvertedHybridSource() throws Exception {
        String history = KAFKA.newTopic("history", 1);
        String topic = KAFKA.newTopic("convert", 3);
        produce(history, 0, 100, 102);
        IntStream.range(0, 3).forEach(partition -> produce(topic, partition, 0, 4));
        var first = CountingJob.source(history)
                .setBounded(OffsetsInitializer.latest())
                .build();
        Path savepoint = CountingJob.savepointAfter(
                HybridSource.builder(first)
                        .addSource(CountingJob.source(topic).build())
                        .build(),
                14,
                folder);
        IntStream.range(0, 3).forEach(partition -> produce(topic, partition, 4, 6));

        Path converted = folder.resolve("converted");
        Cli.run("savepoint", "convert", "--to", "apache", savepoint, converted).exited(0);

        var hybrid = HybridSource.builder(first).addSource(apache(topic)).build();
        try (CountingJob job = new CountingJob(hybrid, CountingJob.restoring(converted))) {
            job.awaitValues(6);
            assertThat(job.values()).containsExactlyInAnyOrderElementsOf(ranges(0, 4, 6, 1, 4, 6, 2, 4, 6));
            assertThat(job.counts()).isEqualTo(Map.of(0, 8, 1, 6, 2, 6));
        }
    }

    @Test
    void convertedPlanRunsOnEitherConnector() throws Exception {
        String topic = KAFKA.newTopic("plan", 1);
        KAFKA.produce(topic, 0, "{\"a\":1,\"b\":2}", "{\"a\":3,\"b\":4}");
        String results = KAFKA.newTopic("plan-results", 1);
        StreamTableEnvironment tables = TestFlink.streamingTables(1);
        String kafka = "'connector' = 'kafka', 'format' = 'json', 'properties.bootstrap.servers' = '%s'"
                .formatted(KAFKA.bootstrapServers());
        tables.executeSql(
                ("CREATE TABLE numbers (a INT, b INT, o BIGINT METADATA FROM 'offset') WITH (%s, 'topic' = '%s',"
                                + " 'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset')")
                        .formatted(kafka, topic));
        tables.executeSql(
                "CREATE TABLE results (n DECIMAL(20, 2)) WITH (%s, 'topic' = '%s')".formatted(kafka, results));
        Path apaches = folder.resolve("apache.json");
        tables.compilePlanSql("INSERT INTO results SELECT b * 1.50 + o FROM numbers")
                .writeToFile(apaches.toString());

        Path ours = folder.resolve("ours.json");
        Path back = folder.resolve("back.json");
        assertThat(Cli.run("plan", "convert", "--to", "kafkasrc", apaches, ours)
                        .exited(0)
                        .out())
                .containsPattern("numbers` +read +kafka +kafkasrc");
        Cli.run("plan", "convert", "--to", "apache", ours, back).exited(0);
        tables.executePlan(PlanReference.fromFile(ours.toString())).await(60, TimeUnit.SECONDS);

        assertThat(ours).content().contains("\"connector\" : \"kafkasrc\"");
        assertThat(new ObjectMapper().readTree(back.toFile())).isEqualTo(new ObjectMapper().readTree(apaches.toFile()));
        tables.executeSql(("CREATE TABLE written (n DECIMAL(20, 2)) WITH (%s, 'topic' = '%s',"
                        + " 'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset')")
                .formatted(kafka, results));
        assertThat(Collected.all(tables, "SELECT n FROM written"))
                .extracting(row -> row.getField(0).toString())
                .containsExactly("3.00", "7.00");
    }

    static Source<String, ?, ?> apache(String topic) {
        return org.apache.flink.connector.kafka.source.KafkaSource.<String>builder()
                .setBootstrapServers(KAFKA.bootstrapServers())
                .setTopics(topic)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
    }
}
