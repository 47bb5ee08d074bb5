package io.kafkasrc.plan;

import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** Fits restored splits to the settings that the job has now. This part of a restore does not need the cluster. */
final class Restoration {
    private final Draft draft;
    private final Scope scope;
    private final SourceSettings.Scan scan;

    Restoration(Draft draft, Scope scope, SourceSettings.Scan scan) {
        this.draft = draft;
        this.scope = scope;
        this.scan = scan;
    }

    void apply(EnumeratorState state, Holdings holdings) {
        state.unassigned().forEach(draft::issue);
        for (String topic : new TreeSet<>(holdings.topics())) {
            Map<Integer, Split> splits =
                    oneForEachPartition(topic, holdings.of(topic).orElseThrow());
            TopicState known = register(topic, splits.keySet());
            splits.values().forEach(this::fitStop);
            List<Integer> removed = unsubscribed(topic, known);
            if (!removed.isEmpty()) {
                draft.drop(topic, removed);
                removed.forEach(splits::remove);
                draft.note(
                        Note.Level.WARNING,
                        "Dropped the offsets of " + Note.partitions(topic, removed)
                                + ", which the source no longer subscribes to.");
            }
            checkNoneIsLost(topic, splits.keySet());
            warnOfUnresolvedLatest(topic, splits);
        }
    }

    /** Apache's connector can give one partition to two readers. The earlier position repeats records, and loses none. */
    private Map<Integer, Split> oneForEachPartition(String topic, List<Split> splits) {
        Map<Integer, Split> chosen = new HashMap<>();
        Set<Integer> doubled = new TreeSet<>();
        for (Split split : splits) {
            chosen.merge(split.partition().partition(), split, (one, other) -> {
                doubled.add(split.partition().partition());
                return offsetOf(other) < offsetOf(one) ? other : one;
            });
        }
        if (!doubled.isEmpty()) {
            doubled.stream().map(chosen::get).forEach(draft::issue);
            draft.note(
                    Note.Level.WARNING,
                    "The state has several positions for " + Note.partitions(topic, doubled) + "; took the earliest.");
        }
        return chosen;
    }

    private static long offsetOf(Split split) {
        return split.position().next() instanceof Offset.At at ? at.value() : Long.MAX_VALUE;
    }

    private TopicState register(String topic, Set<Integer> held) {
        TopicState known = draft.topic(topic);
        TopicState before = known == null ? new TopicState(null, false, Map.of()) : known;
        Map<Integer, Integer> generations = new HashMap<>(before.generations());
        held.forEach(partition -> generations.putIfAbsent(partition, 0));
        TopicState after = before.withGenerations(generations);
        draft.put(topic, after);
        return after;
    }

    /** A stop in state stands, unless the source has none any more. Unresolved splits come back to be looked up. */
    private void fitStop(Split split) {
        if ((split.stop() == null) != (scan.stop() == null)) {
            draft.issue(split.withStop(scan.stop() == null ? null : Offset.Pending.CONFIGURED));
        } else if (!split.isResolved()) {
            draft.issue(split);
        }
    }

    private List<Integer> unsubscribed(String topic, TopicState known) {
        List<Integer> removed = new ArrayList<>(known.generations().keySet());
        if (scope.includes(topic)) {
            removed.removeIf(partition -> scope.includes(new TopicPartition(topic, partition)));
        }
        return removed;
    }

    /** Flink discards the state of a reader that has finished, so where readers can finish, that is what a gap means. */
    private void checkNoneIsLost(String topic, Set<Integer> held) {
        TopicState known = draft.topic(topic);
        if (known == null || Reconciler.readersMayFinish(scan)) {
            return;
        }
        Set<Integer> lost = known.generations().keySet().stream()
                .filter(partition -> !held.contains(partition))
                .collect(Collectors.toSet());
        if (!lost.isEmpty()) {
            draft.note(
                    Note.Level.FAILURE,
                    "The state has no position for " + Note.partitions(topic, lost) + ", though a reader had it."
                            + " This happens when the job that wrote the state had a stop and had reached it there."
                            + "\nRestore with a stop, restore from an earlier savepoint, or supply the offsets with"
                            + " 'tools/kafkasrc savepoint set-offsets'.");
        }
    }

    private void warnOfUnresolvedLatest(String topic, Map<Integer, Split> splits) {
        List<Integer> latest = splits.values().stream()
                .filter(split -> split.position().next() == Offset.Pending.LATEST)
                .map(split -> split.partition().partition())
                .toList();
        if (!latest.isEmpty()) {
            draft.note(
                    Note.Level.WARNING,
                    "The state says only 'latest' for " + Note.partitions(topic, latest) + ", so records written there"
                            + " since it was saved are passed over. To read them, give a time to"
                            + " 'tools/kafkasrc savepoint set-offsets'.");
        }
    }
}
