package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.wire.Addresses;
import io.kafkasrc.wire.ReceiveBuffers;
import io.kafkasrc.wire.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuedFetchTest {
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"a\" password=\"b\";";

    @ParameterizedTest
    @CsvSource({"0, true", "3600000, true", "250, false"})
    void nothingIsQueuedOnAConnectionThatIsAboutToLogInAgain(long loginMillis, boolean queues) throws IOException {
        try (ScriptedBroker broker = new ScriptedBroker(1);
                Metrics metrics = new Metrics()) {
            broker.loginMillis = loginMillis;
            Map<String, String> properties = Map.of(
                    "bootstrap.servers",
                    broker.address(),
                    "security.protocol",
                    "SASL_PLAINTEXT",
                    "sasl.mechanism",
                    "PLAIN",
                    "sasl.jaas.config",
                    LOGIN);
            AbstractConfig config =
                    new ClientProperties(properties, null).load().forFetching("test");
            Node node = Addresses.bootstrap(config).get(0);
            try (Transport transport = new Transport(config, metrics, ReceiveBuffers.UNPOOLED)) {
                await().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
                    transport.poll(10);
                    return transport.ready(node, cause -> {});
                });
                assertThat(transport.canQueue(node)).isEqualTo(queues);
            }
        }
    }
}
