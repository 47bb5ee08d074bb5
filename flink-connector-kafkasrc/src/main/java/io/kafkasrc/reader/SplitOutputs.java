package io.kafkasrc.reader;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;

/**
 * Keeps Flink's per-split outputs, and so the watermark, in step with the splits.
 *
 * <p>A split holds event time exactly while it has an output. Marking an output idle is not enough, because the next
 * periodic watermark undoes that.
 */
final class SplitOutputs<T> {
    private final Map<String, OpenSplit> byId = new HashMap<>();
    private final Set<String> registered = new HashSet<>();
    private final Set<String> paused = new HashSet<>();

    /** Outputs that alignment has paused. Flink would never resume one that was released, so they wait. */
    private final Set<String> releaseOnResume = new HashSet<>();

    private final Set<String> toRelease = new LinkedHashSet<>();
    private boolean readerIdle;
    private boolean forcedActive;

    boolean isPaused(OpenSplit split) {
        return paused.contains(split.split().splitId());
    }

    boolean anyPaused() {
        return !paused.isEmpty();
    }

    /** Notes a pause, which can come from inside {@code collect}, and returns the split if the reader has it. */
    Optional<OpenSplit> pause(String splitId) {
        if (registered.contains(splitId) || byId.containsKey(splitId)) {
            paused.add(splitId);
        }
        return Optional.ofNullable(byId.get(splitId));
    }

    Optional<OpenSplit> resume(String splitId) {
        paused.remove(splitId);
        if (releaseOnResume.remove(splitId)) {
            toRelease.add(splitId);
        }
        return Optional.ofNullable(byId.get(splitId));
    }

    /**
     * Creates and releases the outputs of the splits that changed. Creating comes first, so that the watermark cannot
     * slip through in between.
     *
     * @param mayIdle whether a reader with no output left is to be marked idle
     */
    void update(List<OpenSplit> changed, ReaderOutput<T> main, boolean mayIdle) {
        for (OpenSplit split : changed) {
            String id = split.split().splitId();
            if (split.dropped) {
                byId.remove(id, split);
            } else {
                byId.put(id, split);
            }
            if (!split.isDone() && !split.idle) {
                create(split, main);
            }
        }
        // Lowest first, so that the last output to go leaves the watermark as far on as it can be.
        changed.stream()
                .filter(split -> split.isDone() || split.idle)
                .sorted(Comparator.comparingLong(OpenSplit::timestamp))
                .forEachOrdered(split -> {
                    split.output = null;
                    toRelease.add(split.split().splitId());
                });
        for (String id : List.copyOf(toRelease)) {
            release(id, main, mayIdle);
        }
        toRelease.clear();
        if (registered.isEmpty() && mayIdle) {
            main.markIdle();
            readerIdle = true;
            forcedActive = false;
        }
    }

    private void create(OpenSplit split, ReaderOutput<T> main) {
        String id = split.split().splitId();
        releaseOnResume.remove(id);
        registered.add(id);
        split.output = main.createOutputForSplit(id);
        if (readerIdle) {
            main.markActive();
            readerIdle = false;
            forcedActive = true;
        }
    }

    private void release(String id, ReaderOutput<T> main, boolean mayIdle) {
        OpenSplit owner = byId.get(id);
        if (owner != null && owner.output != null) {
            return;
        }
        if (paused.contains(id)) {
            releaseOnResume.add(id);
            return;
        }
        registered.remove(id);
        // Flink makes an output for every split that it hands over, and fails on releasing one that is not there.
        SourceOutput<T> output = main.createOutputForSplit(id);
        if (registered.isEmpty() && mayIdle) {
            // Flink counts a reader as idle only if its splits' combined output was last seen idle.
            output.markIdle();
        }
        main.releaseOutputForSplit(id);
    }

    /** Whether the reader is active only because it was marked so when a split arrived or woke up. */
    boolean isForcedActive() {
        return forcedActive;
    }

    /**
     * Lets the splits alone decide again whether the reader is idle. An active main output would override a {@code
     * withIdleness} strategy for good, since that marks an output idle only once.
     */
    void unforce(ReaderOutput<T> main) {
        forcedActive = false;
        main.markIdle();
    }
}
