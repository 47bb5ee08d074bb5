package io.kafkasrc.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * The enumerator's part of a checkpoint. The positions of splits that were handed out are in the readers' parts.
 *
 * @param generation the highest ever given to a split. It counts for the whole source, so that a partition that is
 *     dropped and comes back is not mistaken for a stale copy of itself. Apache's state is generation 0.
 * @param topics every topic that has splits, in the order of names
 * @param unassigned the splits that no reader has
 */
public record EnumeratorState(
        Coverage coverage, int generation, Map<String, TopicState> topics, List<Split> unassigned) {

    /** The state of a source that has never run. */
    public static final EnumeratorState EMPTY = new EnumeratorState(Coverage.NOTHING, 0, Map.of(), List.of());

    /** Copies the collections. */
    public EnumeratorState {
        topics = Collections.unmodifiableMap(new TreeMap<>(topics));
        unassigned = List.copyOf(unassigned);
    }

    /** Whether the source has yet to get a first answer from its cluster. */
    public boolean isBlank() {
        return topics.isEmpty() && coverage.isNothing();
    }

    /** Whether {@code split} is the valid copy of its partition's split, and not a stale or dropped one. */
    public boolean isCurrent(Split split) {
        TopicState topic = topics.get(split.partition().topic());
        return topic != null
                && Integer.valueOf(split.generation())
                        .equals(topic.generations().get(split.partition().partition()));
    }

    /** The topic of a partition that has a split. */
    public TopicState topicOf(TopicPartition partition) {
        return requireNonNull(topics.get(partition.topic()), partition::toString);
    }

    /** This state with other unassigned splits. */
    public EnumeratorState withUnassigned(List<Split> splits) {
        return new EnumeratorState(coverage, generation, topics, splits);
    }

    /**
     * This state with {@code splits} unassigned, in a new generation that makes every other copy of them stale. A
     * topic that is new to the state takes its id from its splits.
     */
    public EnumeratorState issue(Collection<Split> splits) {
        if (splits.isEmpty()) {
            return this;
        }
        int next = Math.incrementExact(generation);
        Map<String, TopicState> newTopics = new HashMap<>(topics);
        Map<String, Map<Integer, Integer>> raised = new HashMap<>();
        for (Split split : splits) {
            String name = split.partition().topic();
            TopicState topic = newTopics.computeIfAbsent(name, n -> new TopicState(split.topicId(), false, Map.of()));
            raised.computeIfAbsent(name, n -> new TreeMap<>(topic.generations()))
                    .put(split.partition().partition(), next);
        }
        raised.forEach((name, generations) ->
                newTopics.computeIfPresent(name, (n, topic) -> topic.withGenerations(generations)));
        EnumeratorState after = new EnumeratorState(coverage, next, newTopics, List.of());
        List<Split> waiting =
                new ArrayList<>(unassigned.stream().filter(after::isCurrent).toList());
        splits.forEach(split -> waiting.add(split.withGeneration(next)));
        return after.withUnassigned(waiting);
    }
}
