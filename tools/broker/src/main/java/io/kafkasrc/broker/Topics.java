package io.kafkasrc.broker;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** Changes to topics that return only once clients can see their effect. */
public final class Topics {
    private final Admin admin;

    public Topics(Admin admin) {
        this.admin = admin;
    }

    /** Waits for the result of an {@code Admin} call, and throws Kafka's own exception if it failed. */
    public static <T> T result(KafkaFuture<T> future) {
        try {
            return future.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Creates a topic and waits until every partition's leader answers. */
    public void create(NewTopic topic) {
        int partitions = result(admin.createTopics(List.of(topic)).numPartitions(topic.name()));
        awaitLeaders(topic.name(), partitions);
    }

    /** Raises the number of partitions and waits until every partition's leader answers. */
    public void grow(String topic, int partitions) {
        result(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all());
        awaitLeaders(topic, partitions);
    }

    /** Deletes a topic and waits until it is no longer listed. */
    public void delete(String topic) {
        result(admin.deleteTopics(List.of(topic)).all());
        Patience.await(
                topic + " to vanish", () -> !result(admin.listTopics().names()).contains(topic));
    }

    /** The offset that the next record of each partition will get. */
    public Map<TopicPartition, Long> endOffsets(String topic) {
        Map<TopicPartition, OffsetSpec> request = IntStream.range(0, partitionCount(topic))
                .boxed()
                .collect(toMap(partition -> new TopicPartition(topic, partition), partition -> OffsetSpec.latest()));
        return result(admin.listOffsets(request).all()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
    }

    /** The next offset to read in each partition that {@code group} has a commit for. */
    public Map<TopicPartition, Long> committedOffsets(String group) {
        return result(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, commit -> commit.getValue().offset()));
    }

    private int partitionCount(String topic) {
        return result(admin.describeTopics(List.of(topic))
                        .topicNameValues()
                        .values()
                        .iterator()
                        .next())
                .partitions()
                .size();
    }

    private void awaitLeaders(String topic, int partitions) {
        Patience.await("the leaders of " + topic, () -> {
            try {
                return endOffsets(topic).size() == partitions;
            } catch (RetriableException e) {
                return false;
            }
        });
    }
}
