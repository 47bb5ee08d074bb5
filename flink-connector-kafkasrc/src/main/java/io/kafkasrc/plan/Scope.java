package io.kafkasrc.plan;

import io.kafkasrc.api.ScanFilter;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import io.kafkasrc.state.Coverage;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Which partitions a source reads: its subscription, of whatever kind, narrowed by its filter. */
public final class Scope {
    private final Subscription subscription;
    private final @Nullable ScanFilter filter;

    /** The topics asked for by name, with the partitions asked for by number; none stands for all. */
    private final Map<String, TreeSet<Integer>> listed = new TreeMap<>();

    /** The scope of {@code scan}, whose custom subscriber, if it has one, returned {@code chosen}. */
    public Scope(SourceSettings.Scan scan, Set<TopicPartition> chosen) {
        this.subscription = scan.subscription();
        this.filter = scan.filter();
        if (subscription instanceof Subscription.Topics topics) {
            topics.names().stream().filter(this::filterKeeps).forEach(name -> listed.put(name, new TreeSet<>()));
        } else {
            list(subscription instanceof Subscription.Partitions fixed ? fixed.partitions() : chosen);
        }
    }

    private void list(Collection<TopicPartition> partitions) {
        partitions.stream()
                .filter(this::filterKeeps)
                .forEach(partition -> listed.computeIfAbsent(partition.topic(), name -> new TreeSet<>())
                        .add(partition.partition()));
    }

    /** The topics that were asked for by name, and so must exist. */
    public Set<String> listedTopics() {
        return listed.keySet();
    }

    /** How many partitions {@code topic} must have for all that was asked for to exist. */
    public int partitionsRequired(String topic) {
        TreeSet<Integer> numbers = listed.get(topic);
        if (numbers == null) {
            return 0;
        }
        return numbers.isEmpty() ? 1 : numbers.last() + 1;
    }

    /** Whether any of {@code topic} may be read. A custom subscriber's silence does not rule a topic out. */
    public boolean includes(String topic) {
        if (subscription instanceof Subscription.Matching matching) {
            return filterKeeps(topic) && matching.pattern().matcher(topic).matches();
        }
        return subscription instanceof Subscription.Custom ? filterKeeps(topic) : listed.containsKey(topic);
    }

    /** Whether {@code partition}, of a topic that is included, may be read. */
    boolean includes(TopicPartition partition) {
        return filterKeeps(partition)
                && (!(subscription instanceof Subscription.Partitions fixed)
                        || fixed.partitions().contains(partition));
    }

    /** The partitions to read of an included topic that has {@code count}. */
    List<TopicPartition> partitionsOf(String topic, int count) {
        TreeSet<Integer> numbers = listed.get(topic);
        if (numbers == null && subscription instanceof Subscription.Custom) {
            return List.of();
        }
        return IntStream.range(0, count)
                .filter(number -> numbers == null || numbers.isEmpty() || numbers.contains(number))
                .mapToObj(number -> new TopicPartition(topic, number))
                .filter(this::filterKeeps)
                .toList();
    }

    /** What is covered once the whole scope has been seen. */
    Coverage coverage() {
        if (subscription instanceof Subscription.Topics topics) {
            return new Coverage(topics.names(), Set.of(), null, 0, false);
        }
        if (subscription instanceof Subscription.Partitions fixed) {
            return new Coverage(Set.of(), fixed.partitions(), null, 0, false);
        }
        if (subscription instanceof Subscription.Matching matching) {
            return new Coverage(
                    Set.of(),
                    Set.of(),
                    matching.pattern().pattern(),
                    matching.pattern().flags(),
                    false);
        }
        return Coverage.EVERYTHING;
    }

    /** What is covered when, after {@code before}, only {@code seen} topics of the scope have been seen. */
    Coverage coverage(Coverage before, Set<String> seen) {
        Set<String> topics = new TreeSet<>(before.topics());
        Set<TopicPartition> partitions = new HashSet<>(before.partitions());
        if (subscription instanceof Subscription.Partitions fixed) {
            fixed.partitions().stream().filter(p -> seen.contains(p.topic())).forEach(partitions::add);
        } else {
            topics.addAll(seen);
        }
        return new Coverage(topics, partitions, before.pattern(), before.patternFlags(), false);
    }

    private boolean filterKeeps(String topic) {
        return filter == null
                || ((filter.topics() == null || filter.topics().contains(topic))
                        && !filter.exceptTopics().contains(topic));
    }

    private boolean filterKeeps(TopicPartition partition) {
        return filter == null || filter.keeps(partition);
    }
}
