package io.kafkasrc.config;

import io.kafkasrc.api.KafkaSubscriber;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/** Which partitions the user asked for. */
public sealed interface Subscription extends Serializable {

    /** Every partition of the named topics. */
    record Topics(Set<String> names) implements Subscription {
        public Topics {
            names = Collections.unmodifiableSet(new TreeSet<>(names));
        }

        @Override
        public String toString() {
            return "topics " + names;
        }
    }

    /** Every partition of the topics whose whole name matches. */
    record Matching(Pattern pattern) implements Subscription {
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
        public String toString() {
            return "partitions "
                    + partitions.stream().map(TopicPartition::toString).sorted().toList();
        }
    }

    /** Whatever the user's code returns. */
    record Custom(KafkaSubscriber subscriber) implements Subscription {
        @Override
        public String toString() {
            return "subscriber " + subscriber.getClass().getName();
        }
    }
}
