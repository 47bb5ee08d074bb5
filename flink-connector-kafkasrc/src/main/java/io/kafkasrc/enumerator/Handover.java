package io.kafkasrc.enumerator;

import io.kafkasrc.plan.Hindsight;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/**
 * What one enumerator of a source leaves to the next, which Flink creates at a global failover. All that Flink keeps
 * of a source until the job leaves its JobManager, under any scheduler, is the metric group; so that is the key.
 */
final class Handover {
    private static final Map<MetricGroup, Handover> BY_SOURCE = Collections.synchronizedMap(new WeakHashMap<>());

    final Hindsight hindsight = new Hindsight();

    /** Flink keeps the first gauge of a name, and cannot remove it. So that one shows whichever enumerator is current. */
    private volatile Gauges shown = Gauges.NONE;

    /** The figures of one enumerator, for any thread. */
    record Gauges(LongSupplier unassignedSplits, LongSupplier timestampReached) {
        private static final Gauges NONE = new Gauges(() -> 0, () -> -1);
    }

    private Handover(SplitEnumeratorMetricGroup group) {
        group.setUnassignedSplitsGauge(() -> shown.unassignedSplits().getAsLong());
        group.gauge("timestampReached", () -> shown.timestampReached().getAsLong());
    }

    /** That of the source with these metrics. */
    static Handover of(SplitEnumeratorMetricGroup group) {
        // The group itself is a new proxy at each call, but its child is always the same object.
        return BY_SOURCE.computeIfAbsent(group.addGroup("handover"), first -> new Handover(group));
    }

    synchronized void show(Gauges gauges) {
        shown = gauges;
    }

    /** Lets go of an enumerator, which would keep the key alive. */
    synchronized void hide(Gauges gauges) {
        if (shown.equals(gauges)) {
            shown = Gauges.NONE;
        }
    }
}
