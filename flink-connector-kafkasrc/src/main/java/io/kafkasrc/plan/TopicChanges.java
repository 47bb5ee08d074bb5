package io.kafkasrc.plan;

import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.state.Gap;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicIds;
import io.kafkasrc.state.TopicState;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The rules for a topic that is in state, and was deleted or replaced. */
final class TopicChanges {

    /** What becomes of a topic's offsets. */
    enum Fate {
        KEPT,
        DISCARDED,
        /** The topic stays as it is in state, and is not read. */
        UNDECIDED
    }

    private final Draft draft;
    private final SourceSettings settings;
    private final ClusterView view;
    private final Holdings holdings;
    private final Set<String> needPositions = new TreeSet<>();

    TopicChanges(Draft draft, SourceSettings settings, ClusterView view, Holdings holdings) {
        this.draft = draft;
        this.settings = settings;
        this.view = view;
        this.holdings = holdings;
    }

    Set<String> needPositions() {
        return needPositions;
    }

    /** A topic that was not asked for by name is gone. */
    void deleted(String name, TopicState known) {
        Optional<List<Split>> splits = positionsOf(name);
        if (splits.isEmpty()) {
            return;
        }
        Optional<Note> loss = loss(splits.get(), settings.policies().onDataLoss());
        if (loss.isPresent() && loss.get().level() == Note.Level.FAILURE) {
            draft.note(Note.Level.FAILURE, loss.get().text());
        } else if (holdings.isRestored() || !splits.get().stream().allMatch(Split::isFinished)) {
            // Finished splits need no rest. Left as they are, they show the loss if a failure takes them back.
            putToSleep(
                    name,
                    known,
                    loss.map(Note::text)
                            .orElse("Topic '" + name + "' was deleted, with no record known to be unread."));
        }
    }

    /** The largest loss among {@code splits}, whose topics were deleted, if any is known to have had unread records. */
    static Optional<Note> loss(List<Split> splits, OnDataLoss policy) {
        return splits.stream()
                .filter(split -> unread(split) > 0)
                .max(Comparator.comparingLong(TopicChanges::unread))
                .map(split -> String.format(
                        Locale.ROOT,
                        "Topic '%s' was deleted before all its records were read: %s was at offset %,d, with %,d to go.",
                        split.partition().topic(),
                        split.partition(),
                        ((Offset.At) split.position().next()).value(),
                        unread(split)))
                .map(text -> policy == OnDataLoss.FAIL
                        ? new Note(Note.Level.FAILURE, text + Gap.WAYS_PAST)
                        : new Note(Note.Level.WARNING, text));
    }

    void putToSleep(String name, TopicState known, String why) {
        draft.put(name, new TopicState(known.id(), true, known.generations()));
        draft.note(
                Note.Level.WARNING,
                why + " It no longer holds event time back, and its offsets are kept in case it returns.");
    }

    static long unread(Split split) {
        long end = split.stop() instanceof Offset.At stop
                ? stop.value()
                : split.position().knownEnd();
        return split.position().next() instanceof Offset.At next ? end - next.value() : 0;
    }

    /** A topic exists, perhaps not as it was. */
    Fate present(String name, TopicState known, TopicInfo info) {
        if (known.id() != null && known.id().equals(info.id())) {
            if (known.dormant()) {
                draft.put(name, new TopicState(known.id(), false, known.generations()));
                draft.note(Note.Level.CHANGE, "Topic '" + name + "' is back, and is read on from its offsets.");
            }
            return Fate.KEPT;
        }
        Fate fate = known.isReplacedBy(info.id()) ? replaced(name, known, info) : Fate.KEPT;
        if (fate == Fate.KEPT) {
            adopt(name, known, info);
        } else if (fate == Fate.DISCARDED) {
            draft.drop(name, known.generations().keySet());
        }
        return fate;
    }

    private Fate replaced(String name, TopicState known, TopicInfo info) {
        String what = "Topic '" + name + "' was re-created or is on another cluster (its id was "
                + TopicIds.toKafka(known.id()) + " and is now " + TopicIds.toKafka(info.id()) + ")";
        OnTopicReplaced policy = settings.policies().onTopicReplaced();
        if (policy == OnTopicReplaced.VERIFY) {
            return positionsOf(name)
                    .map(splits -> verified(what, Verdict.of(splits, info, view.samples())))
                    .orElse(Fate.UNDECIDED);
        }
        if (policy == OnTopicReplaced.KEEP_OFFSETS) {
            draft.note(Note.Level.WARNING, what + ". Its offsets are kept.");
            return Fate.KEPT;
        }
        if (settings.scan().stop() != null && !holdings.isRestored()) {
            draft.note(
                    Note.Level.FAILURE,
                    what + " during a read with a stop, some of whose readers may have finished."
                            + " The read starts over on the new topic when the job restarts.");
            return Fate.UNDECIDED;
        }
        draft.note(Note.Level.WARNING, what + ". Its offsets are dropped.");
        return Fate.DISCARDED;
    }

    private Fate verified(String what, Verdict verdict) {
        if (verdict.outcome() == Verdict.Outcome.COPY) {
            draft.note(Note.Level.CHANGE, what + ". Its offsets are kept, as " + verdict.reason() + ".");
            return Fate.KEPT;
        }
        if (verdict.outcome() == Verdict.Outcome.UNDECIDED) {
            draft.note(Note.Level.WAITING, what + ". It is not read until it is verified; " + verdict.reason() + ".");
        } else {
            draft.note(
                    Note.Level.FAILURE,
                    what + ", and its offsets cannot be trusted: " + verdict.reason() + "."
                            + "\nSet 'scan.on-topic-replaced' to 'from-beginning' to read the new topic from its first"
                            + " record, or to 'keep-offsets' to go on at the same offsets (or call setOnTopicReplaced)."
                            + " Both apply to every later replacement too. To settle this one only, repair the savepoint"
                            + " with 'tools/kafkasrc savepoint set-offsets' or 'savepoint translate'.");
        }
        return Fate.UNDECIDED;
    }

    private void adopt(String name, TopicState known, TopicInfo info) {
        draft.put(name, new TopicState(info.id(), false, known.generations()));
        List<Integer> surplus = known.generations().keySet().stream()
                .filter(partition -> partition >= info.partitions())
                .toList();
        if (!surplus.isEmpty()) {
            draft.drop(name, surplus);
            draft.note(
                    Note.Level.WARNING,
                    "Dropped the offsets of " + Note.partitions(name, surplus) + ", as the topic now has only "
                            + info.partitions() + ".");
        }
    }

    private Optional<List<Split>> positionsOf(String name) {
        Optional<List<Split>> splits = holdings.of(name);
        if (splits.isEmpty()) {
            needPositions.add(name);
        }
        return splits;
    }
}
