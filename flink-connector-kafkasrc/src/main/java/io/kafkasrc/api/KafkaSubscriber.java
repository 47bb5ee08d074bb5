package io.kafkasrc.api;

import io.kafkasrc.config.Subscription;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.common.TopicPartition;

/** Chooses the partitions to read, for cases that topics, a pattern or a fixed set do not cover. */
@FunctionalInterface
public interface KafkaSubscriber extends Serializable {

    /**
     * The partitions to read now. Called on the JobManager at start and at each discovery. A partition that it stops
     * returning keeps being read, because silence may only mean that a broker is down.
     */
    Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin);

    /** Every partition of these topics. */
    static KafkaSubscriber getTopicListSubscriber(List<String> topics) {
        return new Subscription.Topics(Set.copyOf(topics));
    }

    /** Every partition of the topics whose whole name matches. */
    static KafkaSubscriber getTopicPatternSubscriber(Pattern pattern) {
        return new Subscription.Matching(pattern);
    }

    /** Exactly these partitions. */
    static KafkaSubscriber getPartitionSetSubscriber(Set<TopicPartition> partitions) {
        return new Subscription.Partitions(partitions);
    }
}
