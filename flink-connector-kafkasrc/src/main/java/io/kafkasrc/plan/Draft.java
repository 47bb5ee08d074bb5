package io.kafkasrc.plan;

import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The state while a reconciliation works on it. */
final class Draft {
    private final int generation;
    private final Map<String, TopicState> topics;
    private final Map<String, Map<Integer, Split>> issued = new TreeMap<>();
    private final List<Note> notes = new ArrayList<>();

    Draft(EnumeratorState state) {
        this.generation = state.generation();
        this.topics = new HashMap<>(state.topics());
    }

    @Nullable
    TopicState topic(String name) {
        return topics.get(name);
    }

    void put(String name, TopicState topic) {
        topics.put(name, topic);
    }

    /** Hands {@code split} out, in place of any other of its partition. */
    void issue(Split split) {
        issued.computeIfAbsent(split.partition().topic(), name -> new TreeMap<>())
                .put(split.partition().partition(), split);
    }

    /** Forgets partitions of a topic, and the topic if none is left. */
    void drop(String name, Collection<Integer> partitions) {
        TopicState topic = topics.remove(name);
        Map<Integer, Split> splits = issued.get(name);
        if (splits != null) {
            partitions.forEach(splits::remove);
        }
        if (topic != null) {
            Map<Integer, Integer> left = new HashMap<>(topic.generations());
            partitions.forEach(left::remove);
            if (!left.isEmpty()) {
                topics.put(name, topic.withGenerations(left));
            }
        }
    }

    void note(Note.Level level, String text) {
        notes.add(new Note(level, text));
    }

    Reconciliation finish(Coverage coverage, Set<String> needPositions, boolean settled) {
        List<Split> splits = issued.values().stream()
                .flatMap(ofTopic -> ofTopic.values().stream())
                .toList();
        EnumeratorState state = new EnumeratorState(coverage, generation, topics, List.of()).issue(splits);
        return new Reconciliation(state, List.copyOf(notes), needPositions, settled);
    }
}
