package io.kafkasrc.e2e.restore;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.cluster.AdminCluster;
import io.kafkasrc.cluster.Answers;
import io.kafkasrc.cluster.ClusterException;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.e2e.TestKafka;
import io.kafkasrc.plan.TopicInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class AdminClusterTest {
    private final TestKafka kafka = TestKafka.shared();

    private AdminCluster cluster(Duration timeout) {
        Map<String, String> properties = Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "default.api.timeout.ms",
                Long.toString(timeout.toMillis()));
        return new AdminCluster(new ClientProperties(properties, null), "test");
    }

    @Test
    void everyBrokerDescribesTopicsAsAdminDoes() {
        List<String> topics = List.of(kafka.newTopic("present", 3), TestKafka.uniqueName("absent"));
        try (AdminCluster cluster = cluster(Duration.ofSeconds(30))) {
            Map<String, TopicInfo> described = cluster.describe(topics).values();
            assertThat(described.get(topics.get(0)).partitions()).isEqualTo(3);
            assertThat(described.get(topics.get(1))).isEqualTo(TopicInfo.ABSENT);
            assertThat(cluster.describeOnEveryBroker(topics).values()).isEqualTo(described);
        }
    }

    @Test
    void clientStartsAgainFromTheBootstrapListOnlyAfterLongSilence() {
        Set<Admin> clients = ConcurrentHashMap.newKeySet();
        long start = System.nanoTime();
        try (AdminCluster cluster = cluster(Duration.ofMillis(300))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                assertThatThrownBy(() -> cluster.choosePartitions(admin -> {
                            clients.add(admin);
                            throw new TimeoutException("no answer");
                        }))
                        .isInstanceOf(ClusterException.class);
                return clients.size() > 1;
            });
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(8 * 300));
    }

    @Test
    void commitThatIsLargerThanTheBrokersLargestBatchArrivesWhole() {
        // The broker writes the group's name with each offset, so a long one stands in for thousands of partitions.
        String topic = kafka.newTopic("large-commit", 50);
        Map<TopicPartition, Long> offsets = IntStream.range(0, 50)
                .boxed()
                .collect(toMap(number -> new TopicPartition(topic, number), Integer::longValue));
        Map<String, String> properties = Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "group.id",
                topic + "g".repeat(30_000),
                "client.id.prefix",
                "test");
        try (AdminCluster cluster = new AdminCluster(new ClientProperties(properties, null), "test")) {
            cluster.commit(offsets);

            assertThat(cluster.committed(offsets.keySet()).values()).isEqualTo(offsets);
        }
    }

    @Test
    void commitThatATransactionIsAboutToReplaceIsNeitherUsedNorTakenForNone() {
        String topic = kafka.newTopic("unstable", 2);
        TopicPartition pending = new TopicPartition(topic, 0);
        List<TopicPartition> partitions = List.of(pending, new TopicPartition(topic, 1));
        kafka.commit(topic, topic, 0, 3);
        Map<String, String> properties = Map.of("bootstrap.servers", kafka.bootstrapServers(), "group.id", topic);
        try (AdminCluster cluster = new AdminCluster(new ClientProperties(properties, null), "test");
                KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of("group.id", topic));
                KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.sendOffsetsToTransaction(Map.of(pending, new OffsetAndMetadata(7)), consumer.groupMetadata());
            Answers<TopicPartition, Long> meanwhile = cluster.committed(partitions);
            assertThat(meanwhile.values()).isEmpty();
            assertThat(meanwhile.failures()).containsOnlyKeys(pending);

            producer.commitTransaction();
            await().until(() -> cluster.committed(partitions).equals(new Answers<>(Map.of(pending, 7L), Map.of())));
        }
    }
}
