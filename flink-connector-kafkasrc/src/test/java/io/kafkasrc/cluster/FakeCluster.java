package io.kafkasrc.cluster;

import io.kafkasrc.api.KafkaSubscriber;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.Fingerprint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** A cluster in memory that fails, or answers from the past, on cue. */
public final class FakeCluster implements Cluster {
    public final Map<String, FakeTopic> topics = new TreeMap<>();
    public final Map<TopicPartition, Long> commits = new HashMap<>();

    /** If not null, why every call fails. */
    public RuntimeException outage;

    /** If not null, the metadata of the broker that happens to be asked. */
    public Map<String, TopicInfo> staleMetadata;

    /** What happens while a commit is on its way. */
    public Runnable duringCommit = () -> {};

    private int created;

    /** Creates or re-creates a topic, with this many records in each partition. */
    public FakeTopic create(String name, int partitions, long records) {
        UUID id = newId();
        FakeTopic topic = new FakeTopic(id, name + "#" + created, new ArrayList<>());
        for (int i = 0; i < partitions; i++) {
            topic.grow(records);
        }
        topics.put(name, topic);
        return topic;
    }

    /** Replaces a topic by one with the same records at the same offsets. */
    public FakeTopic replaceByCopy(String name) {
        return topics.compute(name, (same, topic) -> topic.copy(newId()));
    }

    private UUID newId() {
        return new UUID(7, ++created);
    }

    public void goDown() {
        outage = new TimeoutException("no answer");
    }

    public Map<String, TopicInfo> metadata() {
        Map<String, TopicInfo> metadata = new HashMap<>();
        topics.forEach((name, topic) -> metadata.put(name, topic.info()));
        return metadata;
    }

    private Map<String, TopicInfo> metadataOfOneBroker() {
        checkUp();
        return staleMetadata == null ? metadata() : staleMetadata;
    }

    @Override
    public Set<String> listTopics() {
        return metadataOfOneBroker().keySet();
    }

    @Override
    public Set<TopicPartition> choosePartitions(KafkaSubscriber subscriber) {
        checkUp();
        return subscriber.getSubscribedTopicPartitions(null);
    }

    @Override
    public Answers<String, TopicInfo> describe(Collection<String> names) {
        return answer(names, name -> metadataOfOneBroker().getOrDefault(name, TopicInfo.ABSENT));
    }

    @Override
    public Answers<String, TopicInfo> describeOnEveryBroker(Collection<String> names) {
        return answer(names, name -> {
            TopicInfo info = metadata().getOrDefault(name, TopicInfo.ABSENT);
            failIf(!info.isSameTopicAs(metadataOfOneBroker().getOrDefault(name, TopicInfo.ABSENT)));
            return info;
        });
    }

    @Override
    public Answers<TopicPartition, Fingerprint> fingerprints(Map<TopicPartition, Long> offsets) {
        return askLeaders(offsets.keySet(), (partition, log) -> {
            long offset = offsets.get(partition);
            return offset < log.start || offset >= log.end
                    ? null
                    : topics.get(partition.topic()).fingerprint(offset);
        });
    }

    @Override
    public Answers<TopicPartition, Long> logStarts(Collection<TopicPartition> partitions) {
        return askLeaders(partitions, (partition, log) -> log.start);
    }

    @Override
    public Answers<TopicPartition, Long> logEnds(Collection<TopicPartition> partitions, IsolationLevel isolation) {
        return askLeaders(partitions, (partition, log) -> end(log, isolation));
    }

    private static long end(FakeTopic.Log log, IsolationLevel isolation) {
        return log.end - (isolation == IsolationLevel.READ_COMMITTED ? log.inOpenTransaction : 0);
    }

    @Override
    public Answers<TopicPartition, OffsetAndTimestamp> offsetsAt(
            Map<TopicPartition, Long> epochMillis, IsolationLevel isolation) {
        return askLeaders(epochMillis.keySet(), (partition, log) -> {
            long offset = Math.max(log.start, (epochMillis.get(partition) + 9) / 10);
            return offset < end(log, isolation) ? new OffsetAndTimestamp(offset, 10 * offset) : null;
        });
    }

    @Override
    public Answers<TopicPartition, Long> committed(Collection<TopicPartition> partitions) {
        return answer(partitions, commits::get);
    }

    @Override
    public void commit(Map<TopicPartition, Long> offsets) {
        checkUp();
        duringCommit.run();
        commits.putAll(offsets);
    }

    @Override
    public String diagnose(ClusterException trouble) {
        return trouble.getMessage();
    }

    @Override
    public void close() {}

    private <V> Answers<TopicPartition, V> askLeaders(
            Collection<TopicPartition> partitions, BiFunction<TopicPartition, FakeTopic.Log, V> question) {
        return answer(partitions, partition -> {
            FakeTopic topic = topics.get(partition.topic());
            failIf(topic == null
                    || partition.partition() >= topic.logs().size()
                    || topic.log(partition.partition()).leaderless);
            return question.apply(partition, topic.log(partition.partition()));
        });
    }

    private <K, V> Answers<K, V> answer(Collection<K> keys, Function<K, V> question) {
        Answers<K, V> answers = new Answers<>(new HashMap<>(), new HashMap<>());
        for (K key : keys) {
            try {
                checkUp();
                answers.values().computeIfAbsent(key, question);
            } catch (ClusterException e) {
                answers.failures().put(key, e);
            }
        }
        return answers;
    }

    private void checkUp() {
        if (outage != null) {
            throw new ClusterException(outage.getMessage(), outage);
        }
    }

    private static void failIf(boolean unanswerable) {
        if (unanswerable) {
            throw ClusterException.explained("no answer", null);
        }
    }
}
