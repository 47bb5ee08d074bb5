package io.kafkasrc.plan;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.config.NearestName;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.state.Coverage;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Decides what a source reads, at its first start, at a restore and at each discovery. docs/guarantees.md states the
 * rules.
 */
public final class Reconciler {
    private final SourceSettings settings;
    private final ClusterView view;
    private final Coverage before;
    private final Predicate<TopicPartition> covered;
    private final Scope scope;
    private final Draft draft;
    private final TopicChanges changes;

    /** Whether this is a read with a stop whose partitions have all been found. */
    private final boolean extentFixed;

    /** The topics whose partitions are all accounted for. */
    private final Set<String> seen = new TreeSet<>();

    private boolean awaitsTopic;
    private boolean addedByUser;
    private boolean grew;

    private Reconciler(EnumeratorState state, SourceSettings settings, ClusterView view, Holdings holdings) {
        this.settings = settings;
        this.view = view;
        this.before = state.coverage();
        this.covered = before.matcher();
        this.scope = new Scope(settings.scan(), view.chosen());
        this.draft = new Draft(state);
        this.changes = new TopicChanges(draft, settings, view, holdings);
        this.extentFixed = hasStop() && before.equals(scope.coverage().withClosed(true));
    }

    /**
     * Fits {@code state} to the settings and to what the cluster said. Start and stop positions of new splits are left
     * to be looked up. Unless this is a restore, the unassigned splits of {@code state} are not looked at.
     */
    public static Reconciliation reconcile(
            EnumeratorState state, SourceSettings settings, ClusterView view, Holdings holdings) {
        return new Reconciler(state, settings, view, holdings).run(state, holdings);
    }

    /** Whether a reader of {@code scan} can finish while the job goes on, which takes its splits out of the state. */
    public static boolean readersMayFinish(SourceSettings.Scan scan) {
        return scan.stop() != null || scan.limit() != null;
    }

    private Reconciliation run(EnumeratorState state, Holdings holdings) {
        if (holdings.isRestored()) {
            new Restoration(draft, scope, settings.scan()).apply(state, holdings);
        }
        new TreeMap<>(view.topics()).forEach((name, info) -> {
            if (scope.includes(name)) {
                reconcileTopic(name, info);
            } else {
                seen.add(name);
            }
        });
        if (settings.scan().assignment() == Assignment.CO_PARTITIONED && (grew || holdings.isRestored())) {
            checkCoPartitioning();
        }
        boolean complete = view.complete() && seen.size() == view.topics().size();
        return draft.finish(coverage(complete), changes.needPositions(), complete && !awaitsTopic);
    }

    private void reconcileTopic(String name, TopicInfo info) {
        TopicState known = draft.topic(name);
        if (info.exists()) {
            TopicChanges.Fate fate = known == null ? TopicChanges.Fate.KEPT : changes.present(name, known, info);
            if (fate == TopicChanges.Fate.UNDECIDED) {
                return;
            }
            addNewPartitions(name, info, fate == TopicChanges.Fate.DISCARDED);
        }
        if (info.partitions() < scope.partitionsRequired(name)) {
            missing(name, info);
        } else if (!info.exists() && known != null && !known.dormant()) {
            changes.deleted(name, known);
        }
        if (!changes.needPositions().contains(name)) {
            seen.add(name);
        }
    }

    private void addNewPartitions(String name, TopicInfo info, boolean startOver) {
        if (extentFixed && !startOver) {
            return;
        }
        TopicState known = draft.topic(name);
        if (known != null && known.hasAllOf(info.partitions())) {
            return;
        }
        List<Integer> fromFirst = new ArrayList<>();
        List<Integer> configured = new ArrayList<>();
        for (TopicPartition partition : scope.partitionsOf(name, info.partitions())) {
            if (known == null || !known.generations().containsKey(partition.partition())) {
                boolean isNew = startOver || covered.test(partition);
                (isNew ? fromFirst : configured).add(partition.partition());
                Position start = Position.of(isNew ? Offset.Pending.EARLIEST : Offset.Pending.CONFIGURED);
                Offset stop = hasStop() ? Offset.Pending.CONFIGURED : null;
                draft.issue(new Split(partition, info.id(), 0, start, stop, Split.Origin.ASSIGNED));
            }
        }
        noteAdded(name, fromFirst, "the first record");
        noteAdded(name, configured, "the configured start (" + settings.scan().start() + ")");
        addedByUser |= !configured.isEmpty();
    }

    private void noteAdded(String name, List<Integer> partitions, String from) {
        if (!partitions.isEmpty()) {
            grew = true;
            draft.note(Note.Level.CHANGE, "Reading " + Note.partitions(name, partitions) + " from " + from + ".");
        }
    }

    /** A topic or a partition that was asked for by name does not exist. */
    private void missing(String name, TopicInfo info) {
        TopicState known = draft.topic(name);
        int highest = scope.partitionsRequired(name) - 1;
        if (info.exists() && known != null && known.generations().containsKey(highest)) {
            // A topic cannot shrink under one id, so the answer is out of date.
            return;
        }
        String what = info.exists()
                ? "Topic '" + name + "' has no partition " + highest + "; its last is " + (info.partitions() - 1) + "."
                : "Topic '" + name + "' " + (known == null ? "does not exist" : "no longer exists") + " at "
                        + settings.client() + "." + (known == null ? NearestName.hint(name, view.visible()) : "");
        if (settings.policies().onMissingTopic() == OnMissingTopic.FAIL) {
            draft.note(
                    Note.Level.FAILURE,
                    what + "\nCorrect the subscription, or, to read the rest and wait for it, set"
                            + " 'scan.on-missing-topic' = 'wait' or call setOnMissingTopic(WAIT).");
            return;
        }
        awaitsTopic = true;
        draft.note(Note.Level.WAITING, what + " Waiting for it.");
        // A read with a stop must not finish without it.
        if (!info.exists() && known != null && !known.dormant() && !hasStop()) {
            changes.putToSleep(name, known, "Topic '" + name + "' was deleted, with any records not yet read.");
        }
    }

    private void checkCoPartitioning() {
        Map<String, Integer> counts = new TreeMap<>();
        view.topics().forEach((name, info) -> {
            if (info.exists() && scope.includes(name)) {
                counts.put(name, info.partitions());
            }
        });
        if (Set.copyOf(counts.values()).size() <= 1) {
            return;
        }
        String what = "Co-partitioned topics need equal numbers of partitions, but have " + counts + ".";
        if (addedByUser) {
            draft.note(
                    Note.Level.FAILURE,
                    what + "\nMake them equal, or set 'scan.assignment' = 'balanced' or call setAssignment(BALANCED).");
        } else {
            draft.note(
                    Note.Level.WARNING,
                    what + " Partitions of one number still share a reader, but until the counts are equal again one"
                            + " key may be in partitions of different numbers.");
        }
    }

    private Coverage coverage(boolean complete) {
        if (extentFixed) {
            return before;
        }
        return complete ? scope.coverage().withClosed(hasStop() && !awaitsTopic) : scope.coverage(before, seen);
    }

    private boolean hasStop() {
        return settings.scan().stop() != null;
    }
}
