package io.kafkasrc.plan;

import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.ReaderEvent.LogEnd;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * What a running source has learned about its logs, and must not forget when it goes back to a checkpoint. A topic that
 * was deleted can no longer be asked whether it had records past that checkpoint.
 */
public final class Hindsight {
    private final Map<TopicPartition, LogEnd> ends = new HashMap<>();

    /** Each split as it was handed out. */
    private final Map<TopicPartition, Split> issued = new HashMap<>();

    /** The furthest position that a reader has reported to this enumerator. */
    private final Map<TopicPartition, Long> furthest = new HashMap<>();

    /** The splits that were last reported behind that, so after a failure of their task. */
    private final Map<TopicPartition, Split> setBack = new HashMap<>();

    /** Whether {@code scan} has use for this. The loss of a listed topic, or short of a stop, is plain without it. */
    public static boolean isNeeded(SourceSettings.Scan scan) {
        return scan.stop() == null
                && (scan.subscription() instanceof Subscription.Matching
                        || scan.subscription() instanceof Subscription.Custom);
    }

    /** The state of a checkpoint, with the partitions that were found after it and are known to have had records. */
    public synchronized EnumeratorState restore(EnumeratorState checkpoint) {
        furthest.clear();
        setBack.clear();
        if (checkpoint.isBlank()) {
            ends.clear();
            issued.clear();
        }
        // Apache's enumerator need not list every split that its readers have.
        boolean listsAll = checkpoint.generation() > 0 || checkpoint.topics().isEmpty();
        List<Split> foundSince = issued.values().stream()
                .filter(split -> listsAll && isMissingFrom(checkpoint, split))
                .map(this::withEnd)
                .filter(split -> TopicChanges.unread(split) > 0)
                .toList();
        EnumeratorState state = checkpoint.issue(foundSince);
        forgetOtherTopics(state);
        return state.withUnassigned(
                state.unassigned().stream().map(this::withEnd).toList());
    }

    private static boolean isMissingFrom(EnumeratorState state, Split split) {
        TopicState topic = state.topics().get(split.partition().topic());
        return topic == null
                || (Objects.equals(topic.id(), split.topicId())
                        && !topic.generations().containsKey(split.partition().partition()));
    }

    /** The unassigned splits of {@code state} are being handed out. */
    public synchronized void placed(EnumeratorState state) {
        forgetOtherTopics(state);
        for (Split split : state.unassigned()) {
            TopicPartition partition = split.partition();
            Split labelled = split.withTopicId(state.topicOf(partition).id());
            issued.put(partition, labelled);
            ends.put(partition, LogEnd.of(labelled));
            furthest.remove(partition);
            setBack.remove(partition);
        }
    }

    /** Offsets mean nothing under another topic id. */
    private void forgetOtherTopics(EnumeratorState state) {
        ends.values().removeIf(end -> !isOfKnownTopic(end, state));
        issued.keySet().retainAll(ends.keySet());
    }

    private static boolean isOfKnownTopic(LogEnd end, EnumeratorState state) {
        TopicState topic = state.topics().get(end.partition().topic());
        return topic != null && Objects.equals(topic.id(), end.topicId());
    }

    /** A reader has seen that a log reaches this far. */
    public synchronized void saw(LogEnd end, EnumeratorState state) {
        if (isOfKnownTopic(end, state)) {
            ends.merge(end.partition(), end, (old, news) -> news.offset() > old.offset() ? news : old);
        }
    }

    /** Notes a reader's splits, and returns them with the furthest ends that any attempt of the job has seen. */
    public synchronized List<Split> reported(List<Split> splits, EnumeratorState state) {
        return splits.stream()
                .map(split -> state.isCurrent(split) ? reported(split, state) : split)
                .toList();
    }

    private Split reported(Split split, EnumeratorState state) {
        saw(LogEnd.of(split), state);
        Split informed = withEnd(split);
        if (split.position().next() instanceof Offset.At next
                && next.value() < furthest.merge(split.partition(), next.value(), Math::max)) {
            setBack.put(split.partition(), informed);
        } else {
            setBack.remove(split.partition());
        }
        return informed;
    }

    private Split withEnd(Split split) {
        LogEnd end = ends.get(split.partition());
        return end == null || end.offset() <= split.position().knownEnd()
                ? split
                : split.withPosition(split.position().withKnownEnd(end.offset()));
    }

    /** The loss, once, if a task went back in a topic whose deletion was judged from where it had been before. */
    public synchronized Optional<Note> takeLoss(EnumeratorState state, OnDataLoss policy) {
        List<Split> stranded = new ArrayList<>(setBack.values());
        stranded.removeIf(split ->
                !state.isCurrent(split) || !state.topicOf(split.partition()).dormant());
        for (Split split : stranded) {
            setBack.remove(split.partition());
            furthest.remove(split.partition());
        }
        return TopicChanges.loss(stranded, policy);
    }
}
