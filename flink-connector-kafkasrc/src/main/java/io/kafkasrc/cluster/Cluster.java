package io.kafkasrc.cluster;

import io.kafkasrc.api.KafkaSubscriber;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Fingerprint;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * What the source asks of a Kafka cluster, apart from fetching.
 *
 * <p>Calls block for a few seconds at most, may come from several threads, and never create a topic. Those that return
 * {@link Answers} report trouble in them; the others throw {@link ClusterException}.
 */
public interface Cluster extends AutoCloseable {

    /** The names of the topics that we may see, without Kafka's internal ones. */
    Set<String> listTopics();

    /** The partitions that the user's code chooses. */
    Set<TopicPartition> choosePartitions(KafkaSubscriber subscriber);

    /** What any one broker says of each topic, which may be out of date. */
    Answers<String, TopicInfo> describe(Collection<String> topics);

    /** What every live broker says of each topic. Where one is silent or they disagree, that is a failure. */
    Answers<String, TopicInfo> describeOnEveryBroker(Collection<String> topics);

    /** The first record at or after each offset, where the log has that offset and such a record. */
    Answers<TopicPartition, Fingerprint> fingerprints(Map<TopicPartition, Long> offsets);

    /** One refusal for each of {@code topics} that the cluster says we may describe but not read. */
    default List<ClusterException> missingPermissions(Collection<String> topics) {
        return List.of();
    }

    /** The offset of each partition's first record. */
    Answers<TopicPartition, Long> logStarts(Collection<TopicPartition> partitions);

    /** The offset after the last record that a consumer with this isolation level can see. */
    Answers<TopicPartition, Long> logEnds(Collection<TopicPartition> partitions, IsolationLevel isolation);

    /** The first record at or after each time, where there is one. */
    Answers<TopicPartition, OffsetAndTimestamp> offsetsAt(
            Map<TopicPartition, Long> epochMillis, IsolationLevel isolation);

    /** The consumer group's commits, where it has any. */
    Answers<TopicPartition, Long> committed(Collection<TopicPartition> partitions);

    /** Commits the next offsets to read to the consumer group. */
    void commit(Map<TopicPartition, Long> offsets);

    /** The likely cause of {@code trouble} and what to change. It may probe the network, so call it sparingly. */
    String diagnose(ClusterException trouble);

    /** Fails the calls under way, without waiting for them. */
    @Override
    void close();
}
