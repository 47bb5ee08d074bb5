package io.kafkasrc.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.broker.KeyStores;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Credentials change under a running job. It has no restart strategy, so any failure would end it. */
@ExtendWith({SecuredKafka.Resolver.class, TestFlink.class, NoSecretLogged.class})
class RotationTest {

    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final SecuredKafka kafka;
    private final String topic;
    private final String user = TestKafka.uniqueName("user");
    private Collected<String> read;

    @TempDir
    Path directory;

    RotationTest(SecuredKafka kafka) {
        this.kafka = kafka;
        this.topic = kafka.admin.newTopic("rotation", 1);
    }

    /** Rejects the record "junk". */
    private static final class Picky extends SimpleStringSchema {
        @Override
        public String deserialize(byte[] message) {
            String text = super.deserialize(message);
            if (text.equals("junk")) {
                throw new IllegalArgumentException("not a value");
            }
            return text;
        }
    }

    @Test
    void newPasswordInAMountedSecretReachesFetchesDiscoveryCommitsAndDeadLetters() throws Exception {
        String deadLetters = kafka.admin.newTopic("dead", 1);
        Path secret = directory.resolve("sasl.jaas.config");
        kafka.setScramPassword(user, "old-secret");
        Files.writeString(secret, SecuredKafka.login(SecuredKafka.SCRAM_MODULE, user, "old-secret"));
        kafka.admin.produce(topic, 0, "junk", "before");
        start(kafka.sasl("SCRAM-SHA-256")
                .reading(topic)
                .builder()
                .setPropertiesDir(directory.toString())
                .setGroupId(user)
                .setDiscoveryInterval(Duration.ofMillis(200))
                .setValueOnlyDeserializer(new Picky())
                .setOnBadRecord(OnBadRecord.DEAD_LETTER)
                .setDeadLetterTopic(deadLetters));
        awaitCommits(2L);

        try (CapturedLog log = new CapturedLog()) {
            Files.delete(secret);
            kafka.setScramPassword(user, "new-secret");
            awaitLine(log, "refuses the connection");
            awaitLine(log, "so the old ones stay");
        }
        kafka.admin.growTopic(topic, 2);
        kafka.admin.produce(topic, 0, "junk", "after");
        kafka.admin.produce(topic, 1, "discovered");
        Files.writeString(secret, SecuredKafka.login(SecuredKafka.SCRAM_MODULE, user, "new-secret"));

        awaitCommits(4L, 1L);
        assertThat(read.values()).containsExactlyInAnyOrder("before", "after", "discovered");
        assertThat(kafka.admin.endOffsets(deadLetters).values()).containsExactly(2L);
    }

    @Test
    void newPasswordFromAConfigProviderIsPickedUp() throws Exception {
        kafka.setScramPassword(user, "old-secret");
        Path password = Files.writeString(directory.resolve("password"), "old-secret\n");
        kafka.admin.produce(topic, 0, "before");
        start(kafka.sasl("SCRAM-SHA-256")
                .with("config.providers", "dir")
                .with("config.providers.dir.class", DirectoryConfigProvider.class.getName())
                .with(
                        "sasl.jaas.config",
                        SecuredKafka.login(SecuredKafka.SCRAM_MODULE, user, "${dir:" + directory + ":password}"))
                .reading(topic)
                .builder());
        awaitRead("before");

        try (CapturedLog log = new CapturedLog()) {
            Files.writeString(password, "new-secret\n");
            kafka.setScramPassword(user, "new-secret");
            awaitLine(log, "refuses the connection");
        }
        kafka.admin.produce(topic, 0, "after");

        awaitRead("before", "after");
    }

    @Test
    void newKeyStoreAtTheSamePathIsPickedUpOnceItIsWhole() throws Exception {
        KeyStores next = KeyStores.generate(directory.resolve("next"));
        Path keyStore = Files.copy(kafka.cluster.keyStores().keyStore(), directory.resolve("client.p12"));
        kafka.admin.produce(topic, 0, "before");
        start(kafka.clientBehindProxy()
                .with("ssl.keystore.location", keyStore)
                .reading(topic)
                .builder());
        awaitRead("before");

        try (CapturedLog log = new CapturedLog()) {
            trustOnly(next);
            byte[] content = Files.readAllBytes(next.keyStore());
            Files.write(keyStore, Arrays.copyOf(content, content.length / 2));
            kafka.cluster.broker(0).proxy().cut();
            awaitLine(log, "so the old ones stay");
            kafka.admin.produce(topic, 0, "after");
            Files.write(keyStore, content);

            awaitRead("before", "after");
            assertThat(log.linesContaining("settings have changed")).isNotEmpty();
        } finally {
            trustOnly(kafka.cluster.keyStores());
        }
    }

    private void trustOnly(KeyStores stores) {
        ConfigEntry entry = new ConfigEntry(
                "listener.name.proxied.ssl.truststore.location",
                stores.trustStore().toString());
        Topics.result(kafka.admin
                .admin()
                .incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.BROKER, "0"),
                        List.of(new AlterConfigOp(entry, AlterConfigOp.OpType.SET))))
                .all());
        kafka.awaitMetadata();
    }

    private void start(KafkaSourceBuilder<String> builder) throws Exception {
        StreamExecutionEnvironment env = TestFlink.env(1).enableCheckpointing(200);
        read = Collected.from(env.fromSource(builder.build(), WatermarkStrategy.noWatermarks(), "rotating"));
        env.executeAsync();
    }

    private void awaitRead(String... values) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(read.values()).containsExactly(values));
    }

    private static void awaitLine(CapturedLog log, String text) {
        await(text).atMost(PATIENCE).until(() -> !log.linesContaining(text).isEmpty());
    }

    private void awaitCommits(Long... offsets) {
        await().atMost(PATIENCE)
                .untilAsserted(() ->
                        assertThat(kafka.admin.committedOffsets(user).values()).containsExactlyInAnyOrder(offsets));
    }
}
