package io.kafkasrc.api;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/**
 * What the factory methods of {@link KafkaSubscriber} give. The builder treats each like its own method of the same
 * meaning, so they ask the cluster only when a user's subscriber builds on them.
 */
public sealed interface StandardSubscriber extends KafkaSubscriber {
    /** Every partition of the named topics. */
    record Topics(List<String> names) implements StandardSubscriber {
        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            return partitionsOf(names, admin);
        }
    }

    /** Every partition of the topics whose whole name matches. */
    record Matching(Pattern pattern) implements StandardSubscriber {
        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            Set<String> all = result(admin.listTopics().names());
            return partitionsOf(all.stream().filter(pattern.asMatchPredicate()).toList(), admin);
        }
    }

    /** Exactly these partitions. */
    record Partitions(Set<TopicPartition> partitions) implements StandardSubscriber {
        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            return partitions.stream().collect(Collectors.toSet());
        }
    }

    private static Set<TopicPartition> partitionsOf(Collection<String> topics, AdminClient admin) {
        return result(admin.describeTopics(topics).allTopicNames()).values().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .map(partition -> new TopicPartition(topic.name(), partition.partition())))
                .collect(Collectors.toSet());
    }

    private static <T> T result(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
