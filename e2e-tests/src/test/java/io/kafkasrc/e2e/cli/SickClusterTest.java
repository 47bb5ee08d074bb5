package io.kafkasrc.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands that need a cluster of their own to break: two brokers, with a port that wants a login. */
@ExtendWith(TestFlink.class)
class SickClusterTest {
    private static EmbeddedKafka cluster;
    private static TestKafka kafka;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        cluster = EmbeddedKafka.builder()
                .brokers(2)
                .listeners(Listener.SASL_PLAINTEXT, Listener.PROXIED)
                .start();
        kafka = new TestKafka(cluster.bootstrapServers());
        kafka.createTopic(new NewTopic("clicks", Map.of(0, List.of(0), 1, List.of(1))));
        kafka.produce("clicks", 0, "0:0", "0:1");
    }

    @AfterAll
    static void stop() {
        kafka.close();
        cluster.close();
    }

    @Test
    void doctorPassesExactlyTheCredentialsThatAJobReadsWith() throws Exception {
        Path properties = Files.writeString(
                folder.resolve("kafka.properties"),
                "bootstrap.servers=%s\nsecurity.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\n"
                        .formatted(cluster.bootstrapServers(Listener.SASL_PLAINTEXT)));
        Path jaas = Files.writeString(folder.resolve("jaas"), EmbeddedKafka.plainLogin(EmbeddedKafka.USER, "hunter2"));
        Object[] doctor = {
            "doctor", "--properties-file", properties, "--jaas-file", jaas, "--topic", "clicks", "--group", "g"
        };
        assertThat(Cli.run(doctor).exited(3).out())
                .containsPattern("login +FAILED")
                .doesNotContain("hunter2");

        Files.writeString(jaas, EmbeddedKafka.plainLogin(EmbeddedKafka.USER, EmbeddedKafka.PASSWORD));
        kafka.commit("g", "clicks", 0, 1);

        assertThat(Cli.run(doctor).exited(0).out())
                .containsPattern("fetch +OK +Broker 0")
                .containsPattern("fetch +OK +Broker 1")
                .contains("1 of 2 partitions, with a lag of 1");
        var source = CountingJob.source("clicks")
                .setBootstrapServers(cluster.bootstrapServers(Listener.SASL_PLAINTEXT))
                .setPropertiesFile(properties.toString())
                .setJaasFile(jaas.toString());
        try (CountingJob job = new CountingJob(source.build(), new Configuration())) {
            job.awaitValues(2);
            assertThat(job.values()).containsExactly("0:0", "0:1");
        }
    }

    @Test
    void doctorNamesTheStepThatFails() throws Exception {
        assertThat(failedSteps("--bootstrap-servers", cluster.bootstrapServers(), "--property", "isolation.level=x"))
                .containsOnlyKeys("settings");
        assertThat(failedSteps("--bootstrap-servers", cluster.bootstrapServers(), "--properties-dir-keys", "a"))
                .containsOnlyKeys("settings");
        assertThat(failedSteps("--bootstrap-servers", cluster.bootstrapServers(), "--topic", "clicks, klicks"))
                .containsOnlyKeys("topic")
                .hasEntrySatisfying("topic", message -> assertThat(message).contains("Did you mean 'clicks'"));
        cluster.broker(1).proxy().refuse();
        assertThat(failedSteps("--bootstrap-servers", cluster.broker(0).address(Listener.PROXIED)))
                .containsOnlyKeys("brokers")
                .hasEntrySatisfying(
                        "brokers",
                        message ->
                                assertThat(message).contains(cluster.broker(1).address(Listener.PROXIED)));
    }

    @Test
    void damagedBatchIsPassedAndNothingElse() throws Exception {
        kafka.createTopic(new NewTopic("damaged", Map.of(0, List.of(0))));
        kafka.produce("damaged", 0, "0:0");
        var source = CountingJob.source("damaged").setBootstrapServers(cluster.bootstrapServers());
        Path savepoint = CountingJob.savepointAfter(source.build(), 1, folder);
        kafka.produce(
                Stream.of("0:1", "0:2", "0:victim", "0:4", "0:5")
                        .map(value -> new ProducerRecord<byte[], byte[]>("damaged", TestKafka.bytes(value)))
                        .toList(),
                Map.of("linger.ms", "5000"));
        kafka.produce("damaged", 0, "0:6", "0:7");
        cluster.broker(0).damage(new TopicPartition("damaged", 0), "victim");
        Path earlier = folder.resolve("earlier");
        Path repaired = folder.resolve("repaired");
        Cli.run("savepoint", "set-offsets", savepoint, earlier, "--to-offset", 0)
                .exited(0);

        assertThat(passDamage(earlier, repaired).exited(1).err()).contains("from offset 1 to 5", "--to-offset 6");
        assertThat(passDamage(savepoint, repaired).exited(0).out()).containsPattern("1 +6 +skips 5");
        try (CountingJob job = new CountingJob(source.build(), CountingJob.restoring(repaired))) {
            job.awaitValues(2);
            assertThat(job.values()).containsExactly("0:6", "0:7");
        }
    }

    private static Cli passDamage(Path input, Path output) {
        return Cli.onCluster(kafka, List.of("savepoint", "set-offsets", input, output, "--past-damage"));
    }

    private static Map<String, String> failedSteps(String... options) throws IOException {
        Object[] arguments =
                Stream.concat(Stream.of("doctor", "--json"), Stream.of(options)).toArray();
        Map<String, String> failed = new HashMap<>();
        for (JsonNode check : Cli.run(arguments).exited(3).json().get("checks")) {
            if (check.get("result").asText().equals("FAILED")) {
                failed.put(check.get("step").asText(), check.get("message").asText());
            }
        }
        return failed;
    }
}
