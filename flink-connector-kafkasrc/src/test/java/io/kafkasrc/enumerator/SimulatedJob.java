package io.kafkasrc.enumerator;

import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.EnumeratorStateSerializer;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.SplitSerializer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.groups.GenericMetricGroup;
import org.apache.flink.runtime.metrics.util.TestingMetricRegistry;
import org.apache.flink.util.clock.ManualClock;

/** A job of the real enumerator and real readers on one thread, with Flink's rules for checkpoints and failures. */
final class SimulatedJob {

    /** A checkpoint, which is complete when every task has added its part. */
    record Checkpoint(
            long id,
            EnumeratorState enumerator,
            Map<Integer, List<Split>> readers,
            Map<Downstream.Stream, Long> downstream) {}

    final Downstream downstream = new Downstream();
    private final FakeCluster cluster;
    private final ManualClock clock = new ManualClock(Duration.ofDays(1).toNanos());

    /** Null where a task is down. */
    SimulatedTask[] tasks = new SimulatedTask[0];

    SimulatedCoordinator coordinator;
    KafkaEnumerator enumerator;
    Checkpoint completed = new Checkpoint(-1, EnumeratorState.EMPTY, Map.of(), Map.of());

    boolean checkpointing = true;

    private final Map<String, Metric> metrics = new HashMap<>();
    private MetricGroup metricGroup;
    private SourceSettings settings;
    private Map<Integer, List<Split>> taskStates = Map.of();
    private boolean[] awaitsReset;
    private Checkpoint pending;
    private long checkpoints;

    SimulatedJob(FakeCluster cluster) {
        this.cluster = cluster;
    }

    /** Submits the job anew, from its last checkpoint if it has one. */
    void restart(SourceSettings newSettings, int parallelism) {
        settings = newSettings;
        TestingMetricRegistry registry = TestingMetricRegistry.builder()
                .setRegisterConsumer((metric, name, group) -> metrics.put(name, metric))
                .build();
        metricGroup = new GenericMetricGroup(registry, null, "source");
        deploy(parallelism);
    }

    /** A global failure: every task and the coordinator start again, in the same JobManager. */
    void failOver() {
        deploy(tasks.length);
    }

    Object gauge(String name) {
        return ((Gauge<?>) metrics.get(name)).getValue();
    }

    private void deploy(int parallelism) {
        IntStream.range(0, tasks.length).forEach(downstream::rollBack);
        if (enumerator != null) {
            enumerator.close();
        }
        pending = null;
        tasks = new SimulatedTask[parallelism];
        awaitsReset = new boolean[parallelism];
        taskStates = completed.readers().size() == parallelism ? completed.readers() : deal(parallelism);
        coordinator = new SimulatedCoordinator(tasks, metricGroup);
        enumerator = new KafkaEnumerator(
                coordinator,
                settings,
                completed.enumerator(),
                cluster,
                () -> Instant.ofEpochMilli(clock.absoluteTimeMillis()),
                new Alarm(coordinator.timer),
                () -> checkpointing);
        enumerator.start();
    }

    /** Flink deals the splits out with no regard to their topics or their former readers. */
    private Map<Integer, List<Split>> deal(int parallelism) {
        List<Split> splits = new ArrayList<>();
        completed.readers().values().forEach(splits::addAll);
        Collections.shuffle(splits, new Random(completed.id()));
        Map<Integer, List<Split>> dealt = new HashMap<>();
        for (int i = 0; i < splits.size(); i++) {
            dealt.computeIfAbsent(i % parallelism, task -> new ArrayList<>()).add(splits.get(i));
        }
        return dealt;
    }

    /** Fails one task. The coordinator stays, and hears of the reset only at the task's next step. */
    void fail(int index) {
        tasks[index] = null;
        awaitsReset[index] = true;
        pending = null;
        downstream.rollBack(index);
    }

    /** Takes a task that is down one step toward running, or has one that is up handle an event or poll. */
    void stepTask(int index, boolean preferEvent) throws Exception {
        SimulatedTask task = tasks[index];
        if (awaitsReset[index]) {
            awaitsReset[index] = false;
            enumerator.addSplitsBack(
                    coordinator.assignments.getAndRemoveUncheckpointedAssignment(index, completed.id()), index);
        } else if (task == null) {
            tasks[index] = new SimulatedTask(settings, cluster, clock, taskStates.getOrDefault(index, List.of()));
        } else if (preferEvent && !task.finished && !task.inbox.isEmpty()) {
            task.inbox.remove().run();
        } else if (!task.finished) {
            task.poll(record -> downstream.accept(index, record));
            if (task.finished && pending != null && !pending.readers().containsKey(index)) {
                pending = null;
            }
        }
    }

    /** Has the coordinator handle the next thing that a task has said. */
    void stepCoordinator(int index) {
        SimulatedTask task = tasks[index];
        if (task != null && !task.registered) {
            task.registered = true;
            enumerator.addReader(index);
        } else if (task != null && !task.outbox.isEmpty()) {
            enumerator.handleSourceEvent(index, task.outbox.remove());
        }
    }

    static void stepQueue(Queue<Runnable> queue) {
        if (!queue.isEmpty()) {
            queue.remove().run();
        }
    }

    void passTime(Duration time) {
        clock.advanceTime(time);
        coordinator.timer.triggerNonPeriodicScheduledTasks();
        for (SimulatedTask task : tasks) {
            if (task != null) {
                task.fireTimers();
            }
        }
    }

    /** Begins a checkpoint if every task is up, giving up any that is under way. */
    void beginCheckpoint() throws Exception {
        if (IntStream.range(0, tasks.length).anyMatch(index -> tasks[index] == null)) {
            return;
        }
        long id = ++checkpoints;
        coordinator.assignments.onCheckpoint(id);
        EnumeratorState state = stored(new EnumeratorStateSerializer(), enumerator.snapshotState(id));
        Checkpoint checkpoint = new Checkpoint(id, state, new TreeMap<>(), new HashMap<>());
        pending = checkpoint;
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            if (tasks[index].finished) {
                acknowledge(checkpoint, index, List.of());
            } else {
                tasks[index].inbox.add(() -> acknowledge(checkpoint, index, tasks[index].reader.snapshotState(id)));
            }
        }
    }

    private void acknowledge(Checkpoint checkpoint, int index, List<Split> splits) {
        checkpoint
                .readers()
                .put(
                        index,
                        splits.stream()
                                .map(split -> stored(new SplitSerializer(), split))
                                .toList());
        checkpoint.downstream().putAll(downstream.snapshot(index));
    }

    /** Completes the checkpoint under way if every task has acknowledged it, and says whether it did. */
    boolean completeCheckpoint() {
        if (pending == null || pending.readers().size() < tasks.length) {
            return false;
        }
        completed = pending;
        pending = null;
        taskStates = completed.readers();
        downstream.commit(completed.downstream());
        coordinator.assignments.onCheckpointComplete(completed.id());
        enumerator.notifyCheckpointComplete(completed.id());
        return true;
    }

    /** Lets everything take its turn, without faults, for this many seconds, and checkpoints the outcome. */
    void runFor(int seconds) throws Exception {
        runWithoutCheckpoint(seconds);
        do {
            beginCheckpoint();
            takeTurns();
        } while (!completeCheckpoint());
    }

    void runWithoutCheckpoint(int seconds) throws Exception {
        for (int second = 0; second < seconds; second++) {
            passTime(Duration.ofSeconds(1));
            takeTurns();
        }
    }

    private void takeTurns() throws Exception {
        for (int turn = 0; turn < 12; turn++) {
            for (int index = 0; index < tasks.length; index++) {
                stepTask(index, true);
                stepCoordinator(index);
            }
            stepQueue(coordinator.work);
            stepQueue(coordinator.results);
        }
    }

    boolean isFinished() {
        return IntStream.range(0, tasks.length).allMatch(index -> tasks[index] != null && tasks[index].finished);
    }

    private static <T> T stored(SimpleVersionedSerializer<T> serializer, T value) {
        try {
            return serializer.deserialize(serializer.getVersion(), serializer.serialize(value));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
