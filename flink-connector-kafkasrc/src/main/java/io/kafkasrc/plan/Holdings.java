package io.kafkasrc.plan;

import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Split;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known of the splits' positions, which only the readers have. */
public final class Holdings {
    /** For a running source whose readers were not asked. */
    public static final Holdings UNKNOWN = new Holdings(false);

    private final boolean restored;
    private final Map<String, List<Split>> byTopic = new HashMap<>();

    private Holdings(boolean restored) {
        this.restored = restored;
    }

    /** Everything in a checkpoint: {@code state} and the splits of all its readers. Nothing is being read yet. */
    public static Holdings restored(EnumeratorState state, Collection<Split> ofReaders) {
        Holdings holdings = new Holdings(true);
        state.topics().keySet().forEach(topic -> holdings.byTopic.put(topic, new ArrayList<>()));
        // In Apache's state nothing is stale, so a split that its enumerator does not list is still a position.
        ofReaders.stream()
                .filter(split -> state.isCurrent(split) || state.generation() == 0)
                .forEach(holdings::add);
        state.unassigned().forEach(holdings::add);
        return holdings;
    }

    /** What running readers reported when they were asked about {@code topics}. */
    public static Holdings running(EnumeratorState state, Set<String> topics, Collection<Split> reported) {
        Holdings holdings = new Holdings(false);
        topics.forEach(topic -> holdings.byTopic.put(topic, new ArrayList<>()));
        reported.stream()
                .filter(split -> topics.contains(split.partition().topic()) && state.isCurrent(split))
                .forEach(holdings::add);
        return holdings;
    }

    private void add(Split split) {
        byTopic.computeIfAbsent(split.partition().topic(), topic -> new ArrayList<>())
                .add(split);
    }

    /** Whether these come from a checkpoint, so that splits can be moved and changed at their positions. */
    public boolean isRestored() {
        return restored;
    }

    /** The current splits of {@code topic}, if the readers were asked for them. */
    public Optional<List<Split>> of(String topic) {
        return Optional.ofNullable(byTopic.get(topic));
    }

    Set<String> topics() {
        return byTopic.keySet();
    }
}
