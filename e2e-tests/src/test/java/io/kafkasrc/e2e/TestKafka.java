package io.kafkasrc.e2e;

import static io.kafkasrc.broker.Topics.result;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.broker.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What tests do to a Kafka cluster. Every change has taken effect when its method returns. */
public final class TestKafka implements AutoCloseable {
    private static TestKafka shared;

    private final String bootstrapServers;
    private final Admin admin;
    private final Topics topics;

    /** For a cluster of the test's own. */
    public TestKafka(String bootstrapServers) {
        this.bootstrapServers = bootstrapServers;
        admin = Admin.create(clientConfig(Map.of("retry.backoff.ms", "20")));
        topics = new Topics(admin);
    }

    /** The single broker that all test classes share, started on first use. Do not close it. */
    public static synchronized TestKafka shared() {
        if (shared == null) {
            shared = new TestKafka(KafkaCluster.fromSystemProperties().bootstrapServers());
        }
        return shared;
    }

    /** A name for a topic, group or transaction that no other test and no earlier run uses. */
    public static String uniqueName(String prefix) {
        return prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** UTF-8; null stays null. */
    public static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    /** Fresh properties that hold {@code bootstrap.servers}. */
    public Properties properties() {
        Properties properties = new Properties();
        properties.putAll(clientConfig(Map.of()));
        return properties;
    }

    /** Shared; do not close it. {@link Topics#result} waits for its futures. */
    public Admin admin() {
        return admin;
    }

    /** Creates a topic with a unique name, and returns that name. */
    public String newTopic(String prefix, int partitions) {
        return newTopic(prefix, partitions, Map.of());
    }

    public String newTopic(String prefix, int partitions, Map<String, String> config) {
        String name = uniqueName(prefix);
        createTopic(new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(config));
        return name;
    }

    /** Creates a topic with exactly this name. */
    public void createTopic(String name, int partitions) {
        createTopic(new NewTopic(name, Optional.of(partitions), Optional.empty()));
    }

    public void createTopic(NewTopic topic) {
        topics.create(topic);
    }

    public void growTopic(String topic, int totalPartitions) {
        topics.grow(topic, totalPartitions);
    }

    public void deleteTopic(String topic) {
        topics.delete(topic);
    }

    /** Moves the log start, as retention would. */
    public void deleteRecords(String topic, int partition, long beforeOffset) {
        result(admin.deleteRecords(
                        Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(beforeOffset)))
                .all());
    }

    public Map<TopicPartition, Long> endOffsets(String topic) {
        return topics.endOffsets(topic);
    }

    public Map<TopicPartition, Long> committedOffsets(String group) {
        return topics.committedOffsets(group);
    }

    public void commit(String group, String topic, int partition, long offset) {
        result(admin.alterConsumerGroupOffsets(
                        group, Map.of(new TopicPartition(topic, partition), new OffsetAndMetadata(offset)))
                .all());
    }

    /** Writes values without keys to one partition. */
    public void produce(String topic, int partition, String... values) {
        produce(topic, partition, Arrays.asList(values));
    }

    public void produce(String topic, int partition, List<String> values) {
        produce(values.stream()
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, partition, null, bytes(value)))
                .toList());
    }

    public List<RecordMetadata> produce(List<ProducerRecord<byte[], byte[]>> records) {
        return produce(records, Map.of());
    }

    /** Writes with a producer of its own, which knows nothing stale about grown or re-created topics. */
    public List<RecordMetadata> produce(List<ProducerRecord<byte[], byte[]>> records, Map<String, ?> config) {
        try (KafkaProducer<byte[], byte[]> producer = producer(config)) {
            List<Future<RecordMetadata>> sent =
                    records.stream().map(producer::send).toList();
            producer.flush();
            List<RecordMetadata> written = new ArrayList<>();
            for (Future<RecordMetadata> future : sent) {
                written.add(future.get());
            }
            return written;
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException("Producing failed.", e);
        }
    }

    /** A new producer, for the caller to close. */
    public KafkaProducer<byte[], byte[]> producer(Map<String, ?> config) {
        return new KafkaProducer<>(clientConfig(config), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A new consumer, for the caller to close. */
    public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> config) {
        return new KafkaConsumer<>(clientConfig(config), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public void close() {
        admin.close();
    }

    private Map<String, Object> clientConfig(Map<String, ?> overrides) {
        Map<String, Object> config = new HashMap<>(Map.of("bootstrap.servers", bootstrapServers));
        config.putAll(overrides);
        return config;
    }
}
