package io.kafkasrc.api;

import java.io.Serializable;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Chooses the partitions to read, for cases that topics, a pattern or a fixed set do not cover. */
@FunctionalInterface
public interface KafkaSubscriber extends Serializable {

    /**
     * The partitions to read now. Called on the JobManager at start and at each discovery. A partition that it stops
     * returning keeps being read, because silence may only mean that a broker is down.
     */
    Set<TopicPartition> getSubscribedTopicPartitions(org.apache.kafka.clients.admin.AdminClient admin);
}
