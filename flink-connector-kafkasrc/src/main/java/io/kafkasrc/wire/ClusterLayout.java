package io.kafkasrc.wire;

import io.kafkasrc.state.TopicIds;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.requests.MetadataResponse;
import org.jspecify.annotations.Nullable;

/** One answer to a Metadata request: the live brokers, and who leads what. */
public record ClusterLayout(Map<Integer, Node> brokers, Map<String, Topic> topics) {

    /**
     * One topic as that broker sees it.
     *
     * @param id null if the broker has no topic ids
     * @param leaders by partition number
     */
    public record Topic(Outcome outcome, @Nullable UUID id, Map<Integer, Leader> leaders) {}

    /**
     * The leader of a partition.
     *
     * @param brokerId negative while there is none
     * @param epoch null if the broker's is not reliable
     */
    public record Leader(int brokerId, @Nullable Integer epoch) {}

    static ClusterLayout of(MetadataResponse response) {
        Map<Integer, Node> brokers = new HashMap<>();
        response.data()
                .brokers()
                .forEach(broker ->
                        brokers.put(broker.nodeId(), new Node(broker.nodeId(), broker.host(), broker.port())));
        Map<String, Topic> topics = new HashMap<>();
        for (MetadataResponseData.MetadataResponseTopic topic : response.data().topics()) {
            Map<Integer, Leader> leaders = new HashMap<>();
            for (MetadataResponseData.MetadataResponsePartition partition : topic.partitions()) {
                boolean hasEpoch = response.hasReliableLeaderEpochs() && partition.leaderEpoch() >= 0;
                leaders.put(
                        partition.partitionIndex(),
                        new Leader(partition.leaderId(), hasEpoch ? partition.leaderEpoch() : null));
            }
            topics.put(
                    topic.name(),
                    new Topic(Outcome.of(topic.errorCode()), TopicIds.fromKafka(topic.topicId()), leaders));
        }
        return new ClusterLayout(brokers, topics);
    }
}
