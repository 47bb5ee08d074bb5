package io.kafkasrc.config;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.kafkasrc.api.KafkaSubscriber;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/**
 * Which partitions the user asked for. The enumerator inspects these values. It has them ask the cluster only where
 * they are, or are part of, a user's own subscriber.
 */
public sealed interface Subscription extends KafkaSubscriber {

    /** The topics that are asked for by name; none under a pattern or a user's subscriber. */
    default Set<String> namedTopics() {
        return Set.of();
    }

    /** Every partition of the named topics. */
    record Topics(Set<String> names) implements Subscription {
        public Topics {
            names = Collections.unmodifiableSet(
                    new TreeSet<>(names.stream().map(String::strip).toList()));
        }

        @Override
        public Set<String> namedTopics() {
            return names;
        }

        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            return result(admin.describeTopics(names).allTopicNames()).values().stream()
                    .flatMap(topic -> topic.partitions().stream()
                            .map(partition -> new TopicPartition(topic.name(), partition.partition())))
                    .collect(toSet());
        }

        @Override
        public String toString() {
            return "topics " + names;
        }
    }

    /** Every partition of the topics whose whole name matches. */
    record Matching(Pattern pattern) implements Subscription {
        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            Set<String> all = result(admin.listTopics().names());
            return new Topics(all.stream().filter(pattern.asMatchPredicate()).collect(toSet()))
                    .getSubscribedTopicPartitions(admin);
        }

        @Override
        public String toString() {
            return "topics matching " + pattern;
        }
    }

    /** Exactly these partitions. */
    record Partitions(Set<TopicPartition> partitions) implements Subscription {
        public Partitions {
            // Set.copyOf takes quadratic time on these keys, whose hash codes collide for similar topic names.
            partitions = Collections.unmodifiableSet(new HashSet<>(partitions));
        }

        @Override
        public Set<String> namedTopics() {
            return partitions.stream().map(TopicPartition::topic).collect(toCollection(TreeSet::new));
        }

        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            return new HashSet<>(partitions);
        }

        @Override
        public String toString() {
            return "partitions "
                    + partitions.stream().map(TopicPartition::toString).sorted().toList();
        }
    }

    /** Whatever the user's code returns. */
    record Custom(KafkaSubscriber subscriber) implements Subscription {
        @Override
        public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
            return subscriber.getSubscribedTopicPartitions(admin);
        }

        @Override
        public String toString() {
            return "subscriber " + subscriber.getClass().getName();
        }
    }

    private static <T> T result(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
