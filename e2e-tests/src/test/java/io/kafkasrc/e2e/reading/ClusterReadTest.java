package io.kafkasrc.e2e.reading;

import static io.kafkasrc.broker.Topics.result;
import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static io.kafkasrc.e2e.reading.Reads.eventually;
import static io.kafkasrc.e2e.reading.Reads.numbered;
import static io.kafkasrc.e2e.reading.Reads.readAll;
import static io.kafkasrc.e2e.reading.Reads.start;
import static io.kafkasrc.e2e.reading.Reads.strings;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.FetchSessionHandler;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.requests.FetchMetadata;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading from three brokers. The debug log of kafka-clients shows that what a test is about really took place. */
@ExtendWith(TestFlink.class)
class ClusterReadTest {
    private static EmbeddedKafka cluster;
    private static TestKafka kafka;

    private final String topic = uniqueName("cluster");
    private final TopicPartition partition = new TopicPartition(topic, 0);
    private final KafkaSourceBuilder<String> source = strings(kafka, topic).setClientIdPrefix(topic);

    @AutoClose
    private final CapturedLog log = new CapturedLog(FetchSessionHandler.class, Selector.class);

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedKafka.builder()
                .brokers(3)
                .listeners(Listener.SASL_SSL)
                .config("broker.session.timeout.ms", "120000")
                .config("connections.max.reauth.ms", "1500")
                .config("quota.window.num", "2")
                .config("broker.rack", id -> "rack-" + id)
                .config("replica.selector.class", "org.apache.kafka.common.replica.RackAwareReplicaSelector")
                .start();
        kafka = new TestKafka(cluster.bootstrapServers());
    }

    @AfterAll
    static void stopCluster() {
        kafka.close();
        cluster.close();
    }

    @Test
    void readOverSaslSslGoesOnThroughReauthentication() {
        createTopicOn(0);
        cluster.clientProperties(Listener.SASL_SSL).forEach(source::setProperty);
        Reads.Running<String> read = start(source);

        int written = 0;
        do {
            kafka.produce(topic, 0, numbered(written, written + 2000));
            written += 2000;
            read.awaitValues(numbered(0, written));
            assertThat(written).as("records before two re-authentications").isLessThan(2_000_000);
        } while (clientLines()
                        .filter(line -> line.contains("reader") && line.contains("Successfully re-authenticated"))
                        .count()
                < 2);
    }

    @Test
    void leaderMovesLoseAndRepeatNothing() {
        createTopicOn(0, 1, 2);
        Reads.Running<String> read = start(source);
        kafka.produce(topic, 0, numbered(0, 1000));
        read.awaitValues(numbered(0, 1000));

        for (int move = 1; move <= 3; move++) {
            List<String> values = numbered(1000 * move, 1000 * (move + 1));
            CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> kafka.produce(topic, 0, values));
            moveLeaderTo(move % 3);
            writing.join();
        }
        kafka.produce(topic, 0, "4000");

        read.awaitValues(numbered(0, 4001));
        assertThat(log.linesContaining("cannot serve " + partition))
                .as("one warning for each kind of error")
                .hasSizeBetween(1, 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void replicaInTheClientsRackServesTheRecords(boolean supplied) {
        createTopicOn(0, 1, 2);
        kafka.produce(topic, 0, numbered(0, 100));
        source.setProperty("client.rack", "rack-1").setRackIdSupplier(() -> supplied ? "rack-2" : null);

        assertThat(readAll(source)).isEqualTo(numbered(0, 100));
        assertThat(clientLines())
                .anyMatch(line -> line.contains("Node " + (supplied ? 2 : 1) + " sent a full fetch response"));
    }

    @Test
    void sessionThatTheBrokerDroppedIsReplaced() throws IOException {
        createTopicOn(0);
        kafka.produce(topic, 0, "0");
        Reads.Running<String> read = start(source);
        read.awaitValues(numbered(0, 1));

        evict(numbersAfter("new incremental fetch session ").findFirst().orElseThrow());
        eventually().until(() -> clientLines().anyMatch(line -> line.contains("FETCH_SESSION_ID_NOT_FOUND")));
        kafka.produce(topic, 0, "1", "2");

        read.awaitValues(numbered(0, 3));
    }

    @Test
    void quotaSlowsTheReadButLosesNothing() {
        createTopicOn(0);
        List<String> values = numbered(0, 500).stream()
                .map(number -> number + " ".repeat(1000))
                .toList();
        kafka.produce(topic, 0, values);
        setQuota(200_000.0);
        try {
            eventually().untilAsserted(() -> {
                assertThat(readAll(source)).isEqualTo(values);
                assertThat(numbersAfter("(?:throttleTimeMs = |throttled for )")).anyMatch(millis -> millis > 0);
            });
        } finally {
            setQuota(null);
        }
    }

    @Test
    void batchWithAWrongCrcFailsNamingItsPlaceAndNothingOfItIsEmitted() throws IOException {
        createTopicOn(0);
        kafka.produce(topic, 0, "good");
        kafka.produce(
                Stream.of("same batch", "victim")
                        .map(value -> new ProducerRecord<byte[], byte[]>(topic, bytes(value)))
                        .toList(),
                Map.of("linger.ms", 10_000));
        kafka.produce(topic, 0, "later");
        cluster.broker(0).damage(partition, "victim");

        Reads.Running<String> read = start(source.setOnBadRecord(OnBadRecord.SKIP));

        read.assertFailure().contains(partition + " at offset 1", "CRC");
        assertThat(read.values()).containsExactly("good");
    }

    private void createTopicOn(Integer... replicas) {
        kafka.createTopic(new NewTopic(topic, Map.of(0, List.of(replicas))));
    }

    private void moveLeaderTo(int broker) {
        List<Integer> replicas = List.of(broker, (broker + 1) % 3, (broker + 2) % 3);
        result(kafka.admin()
                .alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(replicas))))
                .all());
        eventually().until(() -> {
            result(kafka.admin()
                    .electLeaders(ElectionType.PREFERRED, Set.of(partition))
                    .partitions());
            return result(kafka.admin().describeTopics(List.of(topic)).allTopicNames())
                            .get(topic)
                            .partitions()
                            .get(0)
                            .leader()
                            .id()
                    == broker;
        });
    }

    /** For every client id, or for none if null. */
    private static void setQuota(Double bytesPerSecond) {
        ClientQuotaEntity everyClient =
                new ClientQuotaEntity(Collections.singletonMap(ClientQuotaEntity.CLIENT_ID, null));
        result(kafka.admin()
                .alterClientQuotas(List.of(new ClientQuotaAlteration(
                        everyClient, List.of(new ClientQuotaAlteration.Op("consumer_byte_rate", bytesPerSecond)))))
                .all());
    }

    /** A full cache evicts only after two minutes. Closing the session behind the reader's back has the same effect. */
    private static void evict(int session) throws IOException {
        short version = 12;
        ByteBuffer request = FetchRequest.Builder.forConsumer(version, 0, 0, Map.of())
                .metadata(new FetchMetadata(session, FetchMetadata.FINAL_EPOCH))
                .build(version)
                .serializeWithHeader(new RequestHeader(ApiKeys.FETCH, version, "evictor", 1));
        String[] address = cluster.broker(0).address(Listener.PLAINTEXT).split(":");
        try (Socket socket = new Socket(address[0], Integer.parseInt(address[1]))) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(request.remaining());
            out.write(request.array(), 0, request.remaining());
            new DataInputStream(socket.getInputStream()).readInt();
        }
    }

    private Stream<String> clientLines() {
        return log.linesContaining("[" + topic).stream();
    }

    private Stream<Integer> numbersAfter(String regex) {
        Pattern pattern = Pattern.compile(regex + "(\\d+)");
        return clientLines()
                .flatMap(line -> pattern.matcher(line).results())
                .map(match -> Integer.valueOf(match.group(1)));
    }
}
