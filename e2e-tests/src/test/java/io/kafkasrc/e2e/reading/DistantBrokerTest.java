package io.kafkasrc.e2e.reading;

import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static io.kafkasrc.e2e.reading.Reads.eventually;
import static io.kafkasrc.e2e.reading.Reads.start;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.MemorySize;
import org.apache.kafka.clients.FetchSessionHandler;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.network.Selector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Reading with several fetches in flight, over a round trip of 30 ms and a login that soon expires. */
@ExtendWith(TestFlink.class)
class DistantBrokerTest {
    private static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final int PARTITIONS = 6;
    private static final int RECORDS = 30_000;
    private static EmbeddedKafka cluster;
    private static TestKafka kafka;

    private final String client = uniqueName("distant");

    @AutoClose
    private final CapturedLog log = new CapturedLog(FetchSessionHandler.class, Selector.class);

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedKafka.builder()
                .listeners(Listener.PROXIED)
                .config(
                        "listener.security.protocol.map",
                        "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:SASL_PLAINTEXT")
                .config("sasl.enabled.mechanisms", "PLAIN")
                .config("listener.name.proxied.plain.sasl.jaas.config", MODULE + "user_reader=\"secret\";")
                .config("connections.max.reauth.ms", "1500")
                .config("message.max.bytes", "4000000")
                .start();
        cluster.broker(0).proxy().delay(Duration.ofMillis(30));
        kafka = new TestKafka(cluster.bootstrapServers());
    }

    @AfterAll
    static void stopCluster() {
        kafka.close();
        cluster.close();
    }

    @Test
    void queuedFetchesLoseAndRepeatNothingThroughReauthentication() {
        List<String> values = values(0);

        assertSameInEachPartition(start(sourceOf(values)).awaitEnd(), values);
        assertThat(queuedFetches()).isGreaterThan(20);
        assertThat(clientLines("Successfully re-authenticated")).isPositive();
        assertThat(log.linesContaining("refuses the connection")).isEmpty();
    }

    @Test
    void connectionThatIsCutUnderQueuedFetchesLosesAndRepeatsNothing() {
        List<String> values = values(0);
        Reads.Running<String> read = start(sourceOf(values));

        for (int cut = 1; cut <= 2; cut++) {
            long before = queuedFetches();
            eventually().until(() -> queuedFetches() > before + 5);
            cluster.broker(0).proxy().cut();
        }

        assertSameInEachPartition(read.awaitEnd(), values);
    }

    @Test
    void recordsLargerThanTheBufferArriveAmongQueuedFetches() {
        List<String> values = values(2_000_000);

        assertSameInEachPartition(start(sourceOf(values)).awaitEnd(), values);
        assertThat(queuedFetches()).isPositive();
        assertThat(log.linesContaining("Cannot reach the broker")).isEmpty();
    }

    /** Each begins with its partition. A few have {@code extraBytes} more than the rest. */
    private static List<String> values(int extraBytes) {
        return IntStream.range(0, RECORDS)
                .mapToObj(i -> i % PARTITIONS + " " + i + " ".repeat(1000 + (i % 7001 == 7000 ? extraBytes : 0)))
                .toList();
    }

    private KafkaSourceBuilder<String> sourceOf(List<String> values) {
        String topic = kafka.newTopic("distant", PARTITIONS);
        kafka.produce(
                values.stream()
                        .map(value -> new ProducerRecord<byte[], byte[]>(topic, partition(value), null, bytes(value)))
                        .toList(),
                Map.of("max.request.size", 4_000_000));
        return KafkaSource.<String>builder()
                .setBootstrapServers(cluster.broker(0).address(Listener.PROXIED))
                .setProperty("security.protocol", "SASL_PLAINTEXT")
                .setProperty("sasl.mechanism", "PLAIN")
                .setProperty("sasl.jaas.config", MODULE + "username=\"reader\" password=\"secret\";")
                .setTopics(topic)
                .setClientIdPrefix(client)
                .setBufferMemory(MemorySize.ofMebiBytes(1))
                .setBounded(OffsetsInitializer.latest())
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    private static int partition(String value) {
        return value.charAt(0) - '0';
    }

    private static void assertSameInEachPartition(List<String> read, List<String> written) {
        assertThat(summary(read)).isEqualTo(summary(written));
    }

    private static Map<Integer, List<String>> summary(List<String> values) {
        return values.stream()
                .map(value -> value.strip() + " of " + value.length())
                .collect(groupingBy(DistantBrokerTest::partition));
    }

    /** A fetch that is queued behind another is the only kind that opens no session. */
    private long queuedFetches() {
        return clientLines("sent a full fetch response with");
    }

    private long clientLines(String text) {
        return log.linesContaining(text).stream()
                .filter(line -> line.contains("[" + client) && line.contains("reader"))
                .count();
    }
}
