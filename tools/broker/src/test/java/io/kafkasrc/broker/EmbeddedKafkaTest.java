package io.kafkasrc.broker;

import static io.kafkasrc.broker.Topics.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaTest {
    @TempDir
    Path storage;

    @Test
    void everyListenerServesTheSameDataAfterARestart() {
        try (EmbeddedKafka kafka = EmbeddedKafka.builder()
                .listeners(Listener.values())
                .config("broker.session.timeout.ms", "2000")
                .storageUnder(storage)
                .start()) {
            try (Admin admin = admin(kafka.clientProperties(Listener.PLAINTEXT))) {
                new Topics(admin).create(new NewTopic("kept", 2, (short) 1));
            }
            kafka.broker(0).kill();
            assertThat(kafka.broker(0).isRunning()).isFalse();
            kafka.broker(0).start();

            for (Listener listener : Listener.values()) {
                try (Admin admin = admin(kafka.clientProperties(listener))) {
                    assertThat(new Topics(admin).endOffsets("kept")).hasSize(2);
                }
            }
            assertThat(kafka.broker(0).proxy().bytesToClients()).isPositive();

            Map<String, String> wrong = kafka.clientProperties(Listener.SASL_SSL);
            wrong.put("sasl.jaas.config", EmbeddedKafka.plainLogin(EmbeddedKafka.USER, "wrong"));
            try (Admin admin = admin(wrong)) {
                assertThatThrownBy(() -> result(admin.listTopics().names()))
                        .isInstanceOf(SaslAuthenticationException.class);
            }
        }
        assertThat(storage).isEmptyDirectory();
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @Test
    void wrongSettingIsReportedWithTheBrokersOwnWords() {
        EmbeddedKafka.Builder builder =
                EmbeddedKafka.builder().config("num.io.threads", "many").storageUnder(storage);

        assertThatThrownBy(builder::start).hasMessageContainingAll("did not start", "num.io.threads");
        assertThat(storage).isEmptyDirectory();
    }

    @Test
    void killedParentLeavesNoProcessAndNoData() throws Exception {
        Process parent = new ProcessBuilder(
                        Jdk.program("java"),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Parent.class.getName(),
                        storage.toString())
                .start();
        int port;
        try {
            port = Integer.parseInt(parent.inputReader().readLine());
            assertThat(Loopback.accepts(port)).isTrue();
        } finally {
            parent.destroyForcibly();
        }

        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertThat(Loopback.accepts(port)).isFalse();
            assertThat(storage.toFile().list()).isEmpty();
        });
    }

    private static Admin admin(Map<String, String> properties) {
        return Admin.create(new HashMap<String, Object>(properties));
    }

    static final class Parent {
        public static void main(String[] args) throws Exception {
            EmbeddedKafka kafka =
                    EmbeddedKafka.builder().storageUnder(Path.of(args[0])).start();
            System.out.println(kafka.bootstrapServers().split(":")[1]);
            Janitor.awaitParentExit();
        }
    }
}
