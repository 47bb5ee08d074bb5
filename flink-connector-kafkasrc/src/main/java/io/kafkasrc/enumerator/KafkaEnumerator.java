package io.kafkasrc.enumerator;

import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.cluster.AdminCluster;
import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.FreshStart;
import io.kafkasrc.plan.Hindsight;
import io.kafkasrc.plan.Holdings;
import io.kafkasrc.plan.Placement;
import io.kafkasrc.plan.Reconciler;
import io.kafkasrc.plan.Reconciliation;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.ReaderEvent;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.state.Split;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partitions of a source and keeps each with exactly one reader.
 *
 * <p>It works in <i>rounds</i>: the worker thread asks the cluster and reconciles, and the coordinator thread, which
 * runs everything in this class, places the result and tells the readers. Only rounds change the state.
 *
 * <p>Flink deals restored splits out without asking. So readers hold them unread and report them; the first round
 * waits for all reports, and a split that it moves gets a new generation, which makes the old copy stale wherever a
 * later failure brings it back. After that round no split moves.
 */
public final class KafkaEnumerator
        implements SplitEnumerator<Split, EnumeratorState>, SupportsHandleExecutionAttemptSourceEvent {

    private final SplitEnumeratorContext<Split> context;
    private final SourceSettings.Scan scan;
    private final OnDataLoss onDataLoss;
    private final InstantSource clock;
    private final BooleanSupplier checkpointing;
    private final Inspector inspector;
    private final Readers readers;
    private final Schedule schedule;
    private final Alarm alarm;
    private final Inquiry inquiry = new Inquiry();
    private final Summary summary = new Summary();
    private final SourceTime time;
    private final @Nullable PermitClock permits;
    private final @Nullable Long triggerCount;
    private final boolean restored;
    private final Handover handover;
    private final Handover.Gauges gauges;
    private final Hindsight hindsight;

    /** Readers that have registered, and whose first report is still to come. */
    private final Set<Integer> expected = new HashSet<>();

    /** The restored splits of each reader, until they are placed. */
    private final Map<Integer, List<Split>> held = new TreeMap<>();

    /** Once {@link #placed}, the unassigned splits are with {@link #readers} and not in here. */
    private volatile EnumeratorState state;

    private @Nullable CheckpointTrigger trigger;
    private boolean placed;
    private boolean checkpointed;

    /** Flink closes an enumerator from another thread. */
    private volatile boolean closed;

    KafkaEnumerator(
            SplitEnumeratorContext<Split> context,
            SourceSettings settings,
            EnumeratorState state,
            Cluster cluster,
            InstantSource clock,
            Alarm alarm,
            BooleanSupplier checkpointing) {
        this.context = context;
        this.scan = settings.scan();
        this.onDataLoss = settings.policies().onDataLoss();
        this.clock = clock;
        this.alarm = alarm;
        this.checkpointing = checkpointing;
        this.handover = Handover.of(context.metricGroup());
        this.hindsight = Hindsight.isNeeded(scan) ? handover.hindsight : new Hindsight();
        EnumeratorState known = hindsight.restore(state);
        this.state = known.withUnassigned(known.unassigned().stream()
                .map(split -> split.withOrigin(Split.Origin.RESTORED))
                .toList());
        this.restored = !state.isBlank();
        this.inspector = new Inspector(cluster, settings, clock);
        this.readers = new Readers(context, scan);
        this.schedule = new Schedule(scan.stop() == null ? scan.discoveryInterval() : Duration.ZERO);
        this.time = new SourceTime(readers.count());
        Long rate = settings.flow().recordsPerSecond();
        this.permits = rate == null ? null : new PermitClock(rate, System.nanoTime());
        this.triggerCount = settings.flow().checkpointTriggerCount();
        this.gauges = new Handover.Gauges(() -> this.state.unassigned().size() + readers.unsentCount(), time::reached);
    }

    /** The enumerator of a source that has no state. */
    public static KafkaEnumerator fresh(SplitEnumeratorContext<Split> context, SourceSettings settings) {
        return restored(context, settings, EnumeratorState.EMPTY);
    }

    /** The enumerator of a source that continues from a checkpoint or a savepoint. */
    public static KafkaEnumerator restored(
            SplitEnumeratorContext<Split> context, SourceSettings settings, EnumeratorState state) {
        return new KafkaEnumerator(
                context,
                settings,
                state,
                new AdminCluster(settings.client(), "enumerator"),
                steadyClock(),
                Alarm.create(),
                () -> FlinkCheckpoints.areOn(context));
    }

    /** The time of day, which does not jump if the machine's clock is set. */
    private static InstantSource steadyClock() {
        Instant origin = Instant.now();
        long originNanos = System.nanoTime();
        return () -> origin.plusNanos(System.nanoTime() - originNanos);
    }

    @Override
    public void start() {
        trigger = triggerCount == null ? null : CheckpointTrigger.of(context, triggerCount);
        handover.show(gauges);
        if (closed) {
            // Flink's close can overtake the start, which it only queues.
            handover.hide(gauges);
            return;
        }
        beginRoundIfDue();
        if (trigger != null) {
            context.callAsync(
                    () -> true,
                    (ignored, never) -> retryTrigger(),
                    CheckpointTrigger.RETRY_MILLIS,
                    CheckpointTrigger.RETRY_MILLIS);
        }
    }

    private void retryTrigger() {
        if (trigger != null && !closed) {
            trigger.add(0);
        }
    }

    private void beginRoundIfDue() {
        boolean restoring = restored && !placed;
        if (closed || (restoring && held.size() < readers.count())) {
            return;
        }
        if (!schedule.begin(clock.millis())) {
            setAlarm();
            return;
        }
        EnumeratorState before = state;
        Holdings holdings = restoring
                ? Holdings.restored(
                        before, held.values().stream().flatMap(List::stream).toList())
                : inquiry.conclude(before);
        List<Split> unresolved = readers.unresolved();
        context.callAsync(() -> inspector.inspect(before, holdings, unresolved), this::endRound);
    }

    private void setAlarm() {
        alarm.set(
                schedule.dueMillis(),
                clock.millis(),
                () -> context.runInCoordinatorThread(() -> {
                    alarm.rang();
                    beginRoundIfDue();
                }));
    }

    private void endRound(Reconciliation result, @Nullable Throwable failure) {
        if (closed) {
            return;
        }
        if (failure != null) {
            ExceptionUtils.rethrow(failure);
        }
        long now = clock.millis();
        if (placed) {
            if (!result.state().equals(state)) {
                if (time.reached() >= 0) {
                    readers.announce(new EnumeratorEvent.TimeReached(time.reached()));
                }
                apply(Placement.whileRunning(result.state(), readers.owners(), scan.assignment(), readers.count()));
            }
            summary.log("Changes in " + scan.subscription() + ":", false, result, now);
        } else if (restored || !result.state().isBlank()) {
            Placement placement = Placement.atStart(result.state(), held, scan.assignment(), readers.count());
            apply(placement);
            held.clear();
            summary.log(headline(placement), true, result, now);
        }
        schedule.ended(now, result.settled());
        setAlarm();
        readers.requestReports(inquiry.open(result.needPositions(), readers.witnesses(result.needPositions(), now)));
    }

    private void apply(Placement placement) {
        placed = true;
        state = placement.state().withUnassigned(List.of());
        hindsight.placed(placement.state());
        checkRollbacks();
        readers.apply(placement, checkpointing.getAsBoolean(), clock.millis());
    }

    private void checkRollbacks() {
        // A job without checkpoints starts afresh at a failure, and promises nothing of what it had read.
        if (Hindsight.isNeeded(scan) && (restored || checkpointing.getAsBoolean())) {
            hindsight.takeLoss(state, onDataLoss).ifPresent(Summary::raise);
        }
    }

    private String headline(Placement placement) {
        int partitions = state.topics().values().stream()
                .mapToInt(topic -> topic.generations().size())
                .sum();
        String what = scan.subscription() + " (partitions: " + partitions + ", readers: " + readers.count();
        return restored ? "Restored " + what + ", moved: " + placement.moved() + ")." : "Started " + what + ").";
    }

    @Override
    public void addReader(int reader) {
        readers.link(reader).reset();
        expected.add(reader);
        time.restart(reader);
    }

    @Override
    public void addSplitsBack(List<Split> splits, int reader) {
        List<Split> again = splits.stream()
                .filter(state::isCurrent)
                .map(split -> restored || checkpointed
                        ? split.withOrigin(Split.Origin.ASSIGNED)
                        : FreshStart.of(split, scan, checkpointing.getAsBoolean()))
                .toList();
        readers.takeBack(reader, again);
        if (!again.stream().allMatch(Split::isResolved)) {
            schedule.hurry();
            setAlarm();
        }
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {
        dismissEarlierSource(reader);
    }

    /**
     * After a failure, {@code HybridSource} takes a reader through its earlier sources again, and sends us what their
     * readers say. Their enumerators have finished, so we answer for them.
     */
    private void dismissEarlierSource(int reader) {
        readers.link(reader).reset();
        context.signalNoMoreSplits(reader);
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        handleSourceEvent(reader, ReaderLink.ONLY_ATTEMPT, event);
    }

    @Override
    public void handleSourceEvent(int reader, int attempt, SourceEvent event) {
        if (event instanceof ReaderEvent.Report report) {
            if (!report.first()) {
                hear(reader, report.splits());
            } else if (expected.remove(reader) || attempt != ReaderLink.ONLY_ATTEMPT) {
                readerStarted(reader, attempt, report.splits());
            } else {
                dismissEarlierSource(reader);
            }
        } else if (event instanceof ReaderEvent.TopicsInDoubt) {
            readers.doubted(reader, clock.millis());
            schedule.hurry();
        } else if (event instanceof ReaderEvent.LogsGrew grew) {
            grew.ends().forEach(end -> hindsight.saw(end, state));
        } else if (event instanceof ReaderEvent.PermitRequest && permits != null) {
            readers.link(reader).send(attempt, permits.grant(reader, System.nanoTime()));
        } else if (event instanceof ReaderEvent.Progress progress && trigger != null) {
            trigger.add(progress.records());
        } else if (event instanceof ReaderEvent.TimeReached reached) {
            time.update(reader, reached);
        }
        beginRoundIfDue();
    }

    private void readerStarted(int reader, int attempt, List<Split> splits) {
        ReaderLink link = readers.link(reader);
        if (!restored && !link.wasEverServed() && !splits.isEmpty()) {
            throw new SourceException("Reader " + reader + " was restored with an offset for "
                    + splits.get(0).partition() + ", but the source's enumerator was restored with no state. The"
                    + " savepoint is incomplete; to start without it, give the source another uid.");
        }
        if (restored && !placed) {
            held.put(reader, hindsight.reported(splits, state));
        }
        link.checkRestarted(splits, state, Reconciler.readersMayFinish(scan));
        link.reported(attempt);
        hear(reader, splits);
        readers.serve(reader);
    }

    private void hear(int reader, List<Split> reported) {
        List<Split> splits = new ArrayList<>(reported);
        splits.addAll(readers.link(reader).unsent());
        if (inquiry.answer(reader, hindsight.reported(splits, state))) {
            schedule.hurry();
        }
        checkRollbacks();
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) {
        if (trigger != null) {
            trigger.reset();
        }
        List<Split> unsent = readers.unsent();
        // The very same object lets the serializer reuse its bytes.
        return placed && !unsent.isEmpty() ? state.withUnassigned(unsent) : state;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        checkpointed = true;
    }

    @Override
    public void close() {
        closed = true;
        handover.hide(gauges);
        alarm.close();
        inspector.close();
    }
}
