package io.kafkasrc.cli;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.cluster.AdminCluster;
import io.kafkasrc.cluster.Answers;
import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.cluster.ClusterException;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.NearestName;
import io.kafkasrc.fetch.RecordSampler;
import io.kafkasrc.plan.TopicInfo;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A cluster as a command sees it: every question is answered in full, or the command fails naming the cause. */
public final class Connection implements AutoCloseable {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

    private final ClientProperties client;
    private final Cluster cluster;
    private final IsolationLevel isolation;

    public Connection(ClientProperties client) {
        this.client = client;
        this.isolation = client.load().isolation();
        this.cluster = new AdminCluster(client, "cli");
    }

    public ClientProperties client() {
        return client;
    }

    public Cluster cluster() {
        return cluster;
    }

    /** What the cluster has under each name, which may be {@link TopicInfo#ABSENT}. */
    public Map<String, TopicInfo> describe(Collection<String> topics) {
        return complete(cluster.describe(topics));
    }

    /** The same, of topics that must exist. */
    public Map<String, TopicInfo> existing(Collection<String> topics) {
        Map<String, TopicInfo> found = describe(topics);
        found.forEach((topic, info) -> {
            if (!info.exists()) {
                throw new CommandException("Topic '" + topic + "' does not exist at " + client + "."
                        + NearestName.hint(topic, cluster.listTopics()));
            }
        });
        return found;
    }

    /** The extent of each partition's log. */
    public Map<TopicPartition, Log> logs(Collection<TopicPartition> partitions) {
        Map<TopicPartition, Long> starts = complete(cluster.logStarts(partitions));
        Map<TopicPartition, Long> ends = complete(cluster.logEnds(partitions, isolation));
        Map<TopicPartition, Long> highWatermarks =
                complete(cluster.logEnds(partitions, IsolationLevel.READ_UNCOMMITTED));
        Map<TopicPartition, Log> logs = new HashMap<>();
        starts.forEach((partition, start) -> logs.put(
                partition,
                new Log(start, requireNonNull(ends.get(partition)), requireNonNull(highWatermarks.get(partition)))));
        return logs;
    }

    /** The offset of the first record at or after each time, where there is one. */
    public Map<TopicPartition, Long> offsetsAt(Map<TopicPartition, Long> epochMillis) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        complete(cluster.offsetsAt(epochMillis, isolation))
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    /** Passes up to {@code count} records of each partition to {@code action}. */
    public void read(Map<TopicPartition, Long> from, int count, Consumer<RecordView> action) {
        if (from.isEmpty()) {
            return;
        }
        Set<TopicPartition> late = new HashSet<>(from.keySet());
        late.removeAll(RecordSampler.read(client, from, count, READ_TIMEOUT, action));
        if (!late.isEmpty()) {
            throw new CommandException("Could not read " + late + " at " + client + " within "
                    + READ_TIMEOUT.toSeconds() + " s. 'kafkasrc doctor' finds the step that fails.");
        }
    }

    /** The values of {@code answers}, unless any is missing. */
    public <K, V> Map<K, V> complete(Answers<K, V> answers) {
        requireNone(answers.failures().values());
        return answers.values();
    }

    /** Fails with the likely cause of the first of {@code troubles}, if there is one. */
    public void requireNone(Collection<ClusterException> troubles) {
        for (ClusterException trouble : troubles) {
            throw new CommandException(cluster.diagnose(trouble), trouble);
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}
