package io.kafkasrc.reader;

import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Split;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The splits that a reader has, and the reader's half of the protocol that places restored splits. */
final class SplitLedger {
    private final Map<TopicPartition, OpenSplit> splits = new LinkedHashMap<>();
    private final Set<OpenSplit> unfinished = new HashSet<>();
    private final Set<OpenSplit> changed = new LinkedHashSet<>();
    private final ReaderMetrics metrics;
    private boolean settled;

    /** The values of the map, in a form that other threads can walk. */
    private volatile List<OpenSplit> listed = List.of();

    SplitLedger(ReaderMetrics metrics) {
        this.metrics = metrics;
    }

    /** Takes each split unless a better copy is here, and returns those whose partitions are new to this reader. */
    List<OpenSplit> add(List<Split> offered) {
        List<OpenSplit> discovered = new ArrayList<>();
        offered.forEach(split -> add(split).ifPresent(discovered::add));
        listed = List.copyOf(splits.values());
        return discovered;
    }

    private Optional<OpenSplit> add(Split split) {
        OpenSplit present = splits.get(split.partition());
        if (present != null && !supersedes(split, present)) {
            // Flink has just made an output for it, which the copy that stays may not want.
            touch(present);
            return Optional.empty();
        }
        if (present != null) {
            drop(present);
        }
        OpenSplit added = new OpenSplit(split);
        splits.put(split.partition(), added);
        metrics.add(added);
        touch(added);
        return present == null ? Optional.of(added) : Optional.empty();
    }

    private static boolean supersedes(Split split, OpenSplit present) {
        int generation = present.split().generation();
        if (split.generation() != generation) {
            return split.generation() > generation;
        }
        // Of two restored copies, the one further back loses nothing.
        return present.held
                && (split.origin() != Split.Origin.RESTORED
                        || (split.position().next() instanceof Offset.At at && at.value() < present.next()));
    }

    /** Drops what the enumerator does not list, and starts the rest. */
    void keep(EnumeratorEvent.Keep keep) {
        settled = true;
        for (OpenSplit split : all()) {
            String topic = split.partition().topic();
            if (Objects.equals(
                    keep.generations().get(split.partition()), split.split().generation())) {
                split.held = false;
                split.dormant = keep.dormantTopics().contains(topic);
                split.relabel(keep.topicIds().get(topic));
                touch(split);
            } else {
                drop(split);
                splits.remove(split.partition());
                metrics.remove(split.partition());
            }
        }
        listed = List.copyOf(splits.values());
    }

    /** No enumerator will speak for the held splits, as when {@code HybridSource} has moved on. They are read as they are. */
    void keepAll() {
        settled = true;
        all().stream().filter(split -> split.held).forEach(split -> {
            split.held = false;
            touch(split);
        });
    }

    private void drop(OpenSplit split) {
        split.dropped = true;
        split.closeFeed();
        touch(split);
    }

    /** Whether the enumerator has said what this reader's splits are. */
    boolean isSettled() {
        return settled;
    }

    boolean isAllDone() {
        return unfinished.isEmpty();
    }

    /** Notes that the split's feed or output may have to be opened or closed. */
    void touch(OpenSplit split) {
        changed.add(split);
        if (split.isDone()) {
            unfinished.remove(split);
        } else {
            unfinished.add(split);
        }
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    List<OpenSplit> takeChanges() {
        List<OpenSplit> taken = List.copyOf(changed);
        changed.clear();
        return taken;
    }

    @Nullable
    OpenSplit get(TopicPartition partition) {
        return splits.get(partition);
    }

    /** Any thread may call this. */
    List<OpenSplit> all() {
        return listed;
    }

    List<Split> snapshot() {
        List<Split> snapshot = new ArrayList<>(splits.size());
        for (OpenSplit split : all()) {
            snapshot.add(split.snapshot());
        }
        return snapshot;
    }
}
