package io.kafkasrc.cluster;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.offsets.StandardOffsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Answers an initializer's questions for one look-up. A partition that fails to answer once is not asked again, so
 * that a dead broker costs one time-out, and the caller discards whatever was worked out for it.
 */
final class Retriever implements OffsetsInitializer.PartitionOffsetsRetriever {
    private final Cluster cluster;
    private final IsolationLevel isolation;
    private final Map<TopicPartition, ClusterException> failures;
    private final Map<TopicPartition, Long> starts = new HashMap<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    /** Users' code would take a partition that is left out for one without an offset, so it gets an exception. */
    private boolean strict;

    /** Adds to {@code failures}, and asks nothing about the partitions in it. */
    Retriever(Cluster cluster, IsolationLevel isolation, Map<TopicPartition, ClusterException> failures) {
        this.cluster = cluster;
        this.isolation = isolation;
        this.failures = failures;
    }

    /** What {@code initializer} makes of those of {@code partitions} that have not failed. */
    Map<TopicPartition, Long> run(OffsetsInitializer initializer, Collection<TopicPartition> partitions) {
        List<TopicPartition> asked = answering(partitions);
        if (asked.isEmpty()) {
            return Map.of();
        }
        strict = !(initializer instanceof StandardOffsets);
        try {
            return initializer.getPartitionOffsets(asked, this);
        } catch (ClusterException e) {
            asked.forEach(partition -> failures.put(partition, e));
            return Map.of();
        } finally {
            strict = false;
        }
    }

    /** Whether {@code offset} is what this retriever found to be the partition's first. */
    boolean gaveAsLogStart(TopicPartition partition, long offset) {
        return Long.valueOf(offset).equals(starts.get(partition));
    }

    @Override
    public Map<TopicPartition, Long> committedOffsets(Collection<TopicPartition> partitions) {
        return ask(partitions, cluster::committed);
    }

    @Override
    public Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions) {
        return askOnce(partitions, ends, asked -> cluster.logEnds(asked, isolation));
    }

    @Override
    public Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions) {
        return askOnce(partitions, starts, cluster::logStarts);
    }

    @Override
    public Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(Map<TopicPartition, Long> epochMillis) {
        return ask(epochMillis.keySet(), asked -> cluster.offsetsAt(select(epochMillis, asked), isolation));
    }

    private Map<TopicPartition, Long> askOnce(
            Collection<TopicPartition> partitions,
            Map<TopicPartition, Long> known,
            Function<List<TopicPartition>, Answers<TopicPartition, Long>> question) {
        known.putAll(ask(partitions.stream().filter(p -> !known.containsKey(p)).toList(), question));
        return select(known, partitions);
    }

    private <V> Map<TopicPartition, V> ask(
            Collection<TopicPartition> partitions,
            Function<List<TopicPartition>, Answers<TopicPartition, V>> question) {
        List<TopicPartition> asked = answering(partitions);
        Map<TopicPartition, V> values = new HashMap<>();
        if (!asked.isEmpty()) {
            Answers<TopicPartition, V> answers = question.apply(asked);
            values.putAll(answers.values());
            failures.putAll(answers.failures());
        }
        for (TopicPartition partition : partitions) {
            ClusterException failure = failures.get(partition);
            if (strict && failure != null) {
                throw failure;
            }
        }
        return values;
    }

    private List<TopicPartition> answering(Collection<TopicPartition> partitions) {
        return partitions.stream().filter(p -> !failures.containsKey(p)).toList();
    }

    private static Map<TopicPartition, Long> select(Map<TopicPartition, Long> all, Collection<TopicPartition> keys) {
        Map<TopicPartition, Long> selected = new HashMap<>(all);
        selected.keySet().retainAll(new HashSet<>(keys));
        return selected;
    }
}
