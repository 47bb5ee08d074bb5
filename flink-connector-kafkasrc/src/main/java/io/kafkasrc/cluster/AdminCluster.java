package io.kafkasrc.cluster;

import io.kafkasrc.api.KafkaSubscriber;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.fetch.RecordSampler;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Fingerprint;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.state.TopicIds;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** A real cluster, reached through Kafka's {@code Admin} client. */
public final class AdminCluster implements Cluster {
    private final ClientProperties properties;
    private final AdminHolder admin;
    private final AdminCalls calls;

    /** Connects to nothing until the first call. The {@code role} becomes part of the client id. */
    public AdminCluster(ClientProperties properties, String role) {
        this.properties = properties;
        this.admin = new AdminHolder(properties, role);
        this.calls = new AdminCalls(properties, admin);
    }

    @Override
    public Set<String> listTopics() {
        return calls.call(() -> calls.await(admin.client().listTopics().names()));
    }

    @Override
    public Set<TopicPartition> choosePartitions(KafkaSubscriber subscriber) {
        return calls.call(() -> new HashSet<>(subscriber.getSubscribedTopicPartitions(admin.client())));
    }

    @Override
    public Answers<String, TopicInfo> describe(Collection<String> topics) {
        Answers<String, TopicInfo> answers = calls.callForEach(
                topics, () -> admin.client().describeTopics(topics).topicNameValues()::get, AdminCluster::info);
        Map<String, TopicInfo> values = new HashMap<>(answers.values());
        Map<String, ClusterException> failures = new HashMap<>();
        answers.failures().forEach((topic, failure) -> {
            if (failure.isCausedBy(UnknownTopicOrPartitionException.class)) {
                values.put(topic, TopicInfo.ABSENT);
            } else {
                failures.put(topic, failure);
            }
        });
        return new Answers<>(values, failures);
    }

    private static TopicInfo info(TopicDescription topic) {
        Set<Integer> leaderless = topic.partitions().stream()
                .filter(partition ->
                        partition.leader() == null || partition.leader().isEmpty())
                .map(TopicPartitionInfo::partition)
                .collect(Collectors.toSet());
        return new TopicInfo(
                TopicIds.fromKafka(topic.topicId()), topic.partitions().size(), leaderless);
    }

    @Override
    public Answers<String, TopicInfo> describeOnEveryBroker(Collection<String> topics) {
        return calls.callForAll(topics, () -> {
            Collection<Node> brokers =
                    calls.await(admin.client().describeCluster().nodes());
            return BrokerPoll.take(admin.settings().forFetching("check"), brokers, topics, admin.timeout());
        });
    }

    @Override
    public List<ClusterException> missingPermissions(Collection<String> topics) {
        DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        // A broker that cannot say is no reason to fail: the first fetch will tell.
        Answers<String, ClusterException> missing = calls.callForEach(
                topics,
                () -> admin.client().describeTopics(topics, options).topicNameValues()::get,
                topic -> Permissions.toRead(topic, admin.settings()).orElse(null));
        return List.copyOf(new TreeMap<>(missing.values()).values());
    }

    @Override
    public Answers<TopicPartition, Fingerprint> fingerprints(Map<TopicPartition, Long> offsets) {
        return calls.callForAll(offsets.keySet(), () -> {
            Answers<TopicPartition, Fingerprint> found = new Answers<>(new HashMap<>(), new HashMap<>());
            Set<TopicPartition> read = RecordSampler.read(
                    properties,
                    offsets,
                    1,
                    admin.timeout(),
                    record -> found.values()
                            .put(new TopicPartition(record.topic(), record.partition()), Fingerprint.of(record)));
            offsets.keySet().stream()
                    .filter(partition -> !read.contains(partition))
                    .forEach(partition -> found.failures()
                            .put(
                                    partition,
                                    ClusterException.explained(partition + " could not be read in time.", null)));
            return found;
        });
    }

    @Override
    public Answers<TopicPartition, Long> logStarts(Collection<TopicPartition> partitions) {
        return listOffsets(
                partitions, p -> OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED, ListOffsetsResultInfo::offset);
    }

    @Override
    public Answers<TopicPartition, Long> logEnds(Collection<TopicPartition> partitions, IsolationLevel isolation) {
        return listOffsets(partitions, p -> OffsetSpec.latest(), isolation, ListOffsetsResultInfo::offset);
    }

    @Override
    public Answers<TopicPartition, OffsetAndTimestamp> offsetsAt(
            Map<TopicPartition, Long> epochMillis, IsolationLevel isolation) {
        return listOffsets(
                epochMillis.keySet(),
                // Kafka gives negative times other meanings.
                partition -> OffsetSpec.forTimestamp(Math.max(0, epochMillis.getOrDefault(partition, 0L))),
                isolation,
                found -> found.offset() < 0
                        ? null
                        : new OffsetAndTimestamp(found.offset(), found.timestamp(), found.leaderEpoch()));
    }

    private <V> Answers<TopicPartition, V> listOffsets(
            Collection<TopicPartition> partitions,
            Function<TopicPartition, OffsetSpec> spec,
            IsolationLevel isolation,
            Function<ListOffsetsResultInfo, @Nullable V> convert) {
        Map<TopicPartition, OffsetSpec> specs = new HashMap<>();
        partitions.forEach(partition -> specs.put(partition, spec.apply(partition)));
        return calls.callForEach(
                partitions,
                () -> {
                    ListOffsetsResult result = admin.client().listOffsets(specs, new ListOffsetsOptions(isolation));
                    return result::partitionResult;
                },
                convert);
    }

    @Override
    public Answers<TopicPartition, Long> committed(Collection<TopicPartition> partitions) {
        String group = groupId();
        return calls.callForAll(partitions, () -> {
            var request = Map.of(group, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions));
            // As for KafkaConsumer, a commit that an open transaction is about to replace is waited for.
            var options = new ListConsumerGroupOffsetsOptions().requireStable(true);
            Map<TopicPartition, OffsetAndMetadata> commits = calls.await(
                    admin.client().listConsumerGroupOffsets(request, options).partitionsToOffsetAndMetadata(group));
            Answers<TopicPartition, Long> answers = new Answers<>(new HashMap<>(), new HashMap<>());
            for (TopicPartition partition : partitions) {
                // Admin gives null for a partition without a commit, and leaves out one with an error.
                OffsetAndMetadata commit = commits.get(partition);
                if (commit != null) {
                    answers.values().put(partition, commit.offset());
                } else if (!commits.containsKey(partition)) {
                    answers.failures()
                            .put(
                                    partition,
                                    ClusterException.explained(
                                            "Group '" + group + "' does not give its commit for " + partition
                                                    + " yet, as when an open transaction has one.",
                                            null));
                }
            }
            return answers;
        });
    }

    @Override
    public void commit(Map<TopicPartition, Long> offsets) {
        String group = groupId();
        calls.call(() -> {
            // All are sent before any is waited for, so that one that is refused does not keep the others back.
            KafkaFuture<?>[] answers = CommitParts.of(group, offsets).stream()
                    .map(part -> admin.client()
                            .alterConsumerGroupOffsets(group, part)
                            .all())
                    .toArray(KafkaFuture<?>[]::new);
            return calls.await(KafkaFuture.allOf(answers));
        });
    }

    private String groupId() {
        return calls.call(admin::settings)
                .groupId()
                .orElseThrow(() -> new SourceException("Group offsets need a consumer group, and none is set."
                        + " Set 'properties.group.id' or call setGroupId()."));
    }

    @Override
    public String diagnose(ClusterException trouble) {
        return Diagnosis.of(trouble, admin.settings());
    }

    @Override
    public void close() {
        admin.close();
    }
}
