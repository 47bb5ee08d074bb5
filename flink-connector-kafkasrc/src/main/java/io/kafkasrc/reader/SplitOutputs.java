package io.kafkasrc.reader;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.eventtime.Watermark;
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

    /** The furthest watermark of an output that was released. Once all are, event time may go there. */
    private long furthest = Long.MIN_VALUE;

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
        for (OpenSplit split : changed) {
            if (split.isDone() || split.idle) {
                split.output = null;
                toRelease.add(split.split().splitId());
            }
        }
        List<String> unwanted = toRelease.stream().filter(id -> !isWanted(id)).toList();
        toRelease.clear();
        // Flink makes an output for every split that it hands over, wanted or not.
        registered.addAll(unwanted);
        unwanted.forEach(id -> release(id, main, mayIdle && registered.size() == 1));
        if (registered.isEmpty() && mayIdle) {
            main.markIdle();
            readerIdle = true;
        }
    }

    private boolean isWanted(String id) {
        OpenSplit owner = byId.get(id);
        return owner != null && owner.output != null;
    }

    private void create(OpenSplit split, ReaderOutput<T> main) {
        if (split.output != null) {
            return;
        }
        String id = split.split().splitId();
        releaseOnResume.remove(id);
        registered.add(id);
        split.output = main.createOutputForSplit(id);
        // A new output does not end the operator's idleness, whether we or the job's withIdleness began it.
        if (!FlinkWatermarks.activate(main) && readerIdle) {
            main.markActive();
        }
        readerIdle = false;
    }

    private void release(String id, ReaderOutput<T> main, boolean leavesReaderIdle) {
        // This finds the output, or makes one: Flink fails on releasing one that is not there.
        SourceOutput<T> output = main.createOutputForSplit(id);
        furthest = Math.max(furthest, FlinkWatermarks.flush(output));
        if (leavesReaderIdle && furthest > Long.MIN_VALUE) {
            output.emitWatermark(new Watermark(furthest));
            // This passes it on even if the flush had set it. In Flink 1.20, an output that goes idle passes nothing
            // on.
            output.markActive();
        }
        // Checked only now, since those watermarks can make alignment pause it.
        if (paused.contains(id)) {
            releaseOnResume.add(id);
            return;
        }
        if (leavesReaderIdle) {
            // Flink counts a reader as idle only if its splits' combined output was last seen idle.
            output.markIdle();
        }
        registered.remove(id);
        main.releaseOutputForSplit(id);
    }
}
