package io.kafkasrc.cli.sources;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One Kafka source of a savepoint: a position for each partition, open to changes until it is written back. */
public final class SavedSource {
    /** By topic, then by number. */
    public static final Comparator<TopicPartition> ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private final OperatorState operator;
    private final StateFormat format;
    private final Nesting nesting;
    private final int generation;
    private final Map<String, TopicState> topics;
    private final SortedMap<TopicPartition, Split> splits = new TreeMap<>(ORDER);
    private final Map<TopicPartition, Integer> readers = new HashMap<>();
    private final Map<Integer, List<Versioned>> foreignSplits = new HashMap<>();
    private Coverage coverage;

    /** A source whose readers have no splits yet. */
    SavedSource(OperatorState operator, StateFormat format, Nesting nesting, EnumeratorState enumerator) {
        this.operator = operator;
        this.format = format;
        this.nesting = nesting;
        this.generation = enumerator.generation();
        this.topics = new TreeMap<>(enumerator.topics());
        this.coverage = enumerator.coverage();
        enumerator.unassigned().forEach(split -> splits.put(split.partition(), split));
    }

    /** Adds a reader's current split. Of two for one partition, the earlier stays: it repeats records and loses none. */
    void hold(int reader, Split split) {
        Long known = offsetOf(split.partition());
        if (known == null || (split.position().next() instanceof Offset.At next && next.value() < known)) {
            put(split);
            readers.put(split.partition(), reader);
        }
    }

    void holdForeign(int reader, Versioned split) {
        foreignSplits.computeIfAbsent(reader, index -> new ArrayList<>()).add(split);
    }

    public OperatorState operator() {
        return operator;
    }

    /** What to call the source: its uid where the savepoint has that, or else its operator id. */
    public String label() {
        return operator.getOperatorUid().orElse(operator.getOperatorID().toHexString());
    }

    public StateFormat format() {
        return format;
    }

    public Coverage coverage() {
        return coverage;
    }

    public Map<String, TopicState> topics() {
        return Collections.unmodifiableMap(topics);
    }

    /** Every partition that the source knows, including those that were read to their stop and have no split. */
    public List<TopicPartition> partitions() {
        return topics.entrySet().stream()
                .flatMap(topic -> topic.getValue().generations().keySet().stream()
                        .map(number -> new TopicPartition(topic.getKey(), number)))
                .toList();
    }

    public Map<TopicPartition, Split> splits() {
        return Collections.unmodifiableMap(splits);
    }

    /** The next offset to emit, if that is known as a number. */
    public @Nullable Long offsetOf(TopicPartition partition) {
        Split split = splits.get(partition);
        return split != null && split.position().next() instanceof Offset.At next ? next.value() : null;
    }

    /** The subtask that holds the partition's split, if one does. */
    public @Nullable Integer readerOf(TopicPartition partition) {
        return readers.get(partition);
    }

    /** Whether the job that wrote the state had a stop. */
    public boolean hasStop() {
        return coverage.closed() || splits.values().stream().anyMatch(split -> split.stop() != null);
    }

    /** The enumerator's part of the state, which has the splits that no reader holds. */
    public EnumeratorState enumerator() {
        List<Split> unassigned = splits.values().stream()
                .filter(split -> !readers.containsKey(split.partition()))
                .toList();
        return new EnumeratorState(coverage, generation, topics, unassigned);
    }

    /** Sets the position of a partition, whether or not it had one. */
    public void move(TopicPartition partition, Position position) {
        Split split = splits.get(partition);
        if (split == null) {
            TopicState topic = topics.get(partition.topic());
            // kafkasrc looks up a missing stop when it restores. Apache's connector would never finish without one.
            Offset stop = format == StateFormat.APACHE && hasStop() ? Offset.Pending.LATEST : null;
            split = new Split(
                    partition, topic == null ? null : topic.id(), generation, position, stop, Split.Origin.ASSIGNED);
        }
        put(split.withPosition(position));
    }

    /** Takes the topic's offsets to be those of the topic with {@code id}. */
    public void adopt(String topic, @Nullable UUID id) {
        topics.computeIfPresent(topic, (name, known) -> new TopicState(id, false, known.generations()));
        splits.replaceAll((partition, split) -> partition.topic().equals(topic) ? split.withTopicId(id) : split);
    }

    /** Removes partitions, as if the source had never seen them. */
    public void forget(Predicate<TopicPartition> which) {
        splits.keySet().removeIf(which);
        readers.keySet().removeIf(which);
        topics.replaceAll((name, topic) -> {
            Map<Integer, Integer> kept = new HashMap<>(topic.generations());
            kept.keySet().removeIf(number -> which.test(new TopicPartition(name, number)));
            return topic.withGenerations(kept);
        });
        topics.values().removeIf(topic -> topic.generations().isEmpty());
    }

    /** Moves a topic's splits to a name that the source does not have yet. */
    public void rename(String topic, String newName) {
        Predicate<TopicPartition> old = partition -> partition.topic().equals(topic);
        UnaryOperator<TopicPartition> renamed = partition -> new TopicPartition(newName, partition.partition());
        topics.put(newName, requireNonNull(topics.get(topic)));
        for (Split split : List.copyOf(splits.values())) {
            if (old.test(split.partition())) {
                TopicPartition partition = renamed.apply(split.partition());
                put(new Split(
                        partition,
                        split.topicId(),
                        split.generation(),
                        split.position(),
                        split.stop(),
                        split.origin()));
                Optional.ofNullable(readers.get(split.partition())).ifPresent(reader -> readers.put(partition, reader));
            }
        }
        forget(old);
        Set<String> whole = new HashSet<>(coverage.topics());
        if (whole.remove(topic) || coverage.pattern() != null) {
            whole.add(newName);
        }
        Set<TopicPartition> single = coverage.partitions().stream()
                .map(partition -> old.test(partition) ? renamed.apply(partition) : partition)
                .collect(Collectors.toSet());
        coverage = new Coverage(whole, single, coverage.pattern(), coverage.patternFlags(), coverage.closed());
    }

    Nesting nesting() {
        return nesting;
    }

    List<Versioned> foreignSplitsOf(int reader) {
        return foreignSplits.getOrDefault(reader, List.of());
    }

    private void put(Split split) {
        TopicPartition partition = split.partition();
        splits.put(partition, split);
        TopicState topic = topics.getOrDefault(partition.topic(), new TopicState(null, false, Map.of()));
        if (!Objects.equals(topic.generations().get(partition.partition()), split.generation())) {
            Map<Integer, Integer> generations = new HashMap<>(topic.generations());
            generations.put(partition.partition(), split.generation());
            topics.put(partition.topic(), topic.withGenerations(generations));
        }
    }
}
