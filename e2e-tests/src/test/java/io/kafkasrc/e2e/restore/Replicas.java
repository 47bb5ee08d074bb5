package io.kafkasrc.e2e.restore;

import io.kafkasrc.broker.Topics;
import io.kafkasrc.e2e.TestKafka;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.RetriableException;

/** Looks at and moves the replicas of partitions. */
final class Replicas {
    private Replicas() {}

    static List<TopicPartitionInfo> of(TestKafka kafka, String topic) {
        return Topics.result(kafka.admin()
                        .describeTopics(List.of(topic), new DescribeTopicsOptions().timeoutMs(10_000))
                        .allTopicNames())
                .get(topic)
                .partitions();
    }

    /** Whether the topic, and those that hold commits and transactions, can lose any one broker. */
    static boolean areInSync(TestKafka kafka, String topic) {
        try {
            return Stream.of(topic, "__consumer_offsets", "__transaction_state")
                    .flatMap(name -> of(kafka, name).stream())
                    .allMatch(partition ->
                            partition.isr().size() == partition.replicas().size());
        } catch (RetriableException e) {
            return false;
        }
    }

    /** Begins to move a partition to these brokers, of which the first is to lead. */
    static void assign(TestKafka kafka, String topic, int partition, List<Integer> brokers) {
        Topics.result(kafka.admin()
                .alterPartitionReassignments(Map.of(
                        new TopicPartition(topic, partition), Optional.of(new NewPartitionReassignment(brokers))))
                .all());
    }
}
