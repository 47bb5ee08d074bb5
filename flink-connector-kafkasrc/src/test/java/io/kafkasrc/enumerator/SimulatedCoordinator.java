package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.fail;

import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.Split;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.core.testutils.ManuallyTriggeredScheduledExecutorService;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.runtime.metrics.groups.InternalSplitEnumeratorMetricGroup;
import org.apache.flink.runtime.source.coordinator.SplitAssignmentTracker;

/** Flink's source coordinator as an enumerator sees it, with each of its threads' steps taken on cue. */
final class SimulatedCoordinator implements SplitEnumeratorContext<Split> {
    final SplitAssignmentTracker<Split> assignments = new SplitAssignmentTracker<>();

    /** Work for the worker thread, and its results on their way to the coordinator thread. */
    final Queue<Runnable> work = new ArrayDeque<>();

    final Queue<Runnable> results = new ArrayDeque<>();
    final ManuallyTriggeredScheduledExecutorService timer = new ManuallyTriggeredScheduledExecutorService();

    private final SimulatedTask[] tasks;
    private final MetricGroup metrics;

    SimulatedCoordinator(SimulatedTask[] tasks, MetricGroup metrics) {
        this.metrics = metrics;
        this.tasks = tasks;
    }

    @Override
    public SplitEnumeratorMetricGroup metricGroup() {
        return new InternalSplitEnumeratorMetricGroup(metrics);
    }

    @Override
    public int currentParallelism() {
        return tasks.length;
    }

    @Override
    public Map<Integer, ReaderInfo> registeredReaders() {
        Map<Integer, ReaderInfo> readers = new HashMap<>();
        for (int i = 0; i < tasks.length; i++) {
            if (tasks[i] != null && tasks[i].registered) {
                readers.put(i, new ReaderInfo(i, "here"));
            }
        }
        return readers;
    }

    @Override
    public void sendEventToSourceReader(int subtask, SourceEvent event) {
        SimulatedTask task = running(subtask);
        if (event instanceof EnumeratorEvent.Keep keep) {
            task.lastKeepSent = keep;
        }
        task.inbox.add(() -> task.reader.handleSourceEvents(event));
    }

    @Override
    public void assignSplits(SplitsAssignment<Split> assignment) {
        assignments.recordSplitAssignment(assignment);
        assignment.assignment().forEach((subtask, splits) -> {
            SimulatedTask task = running(subtask);
            List<Split> sent = List.copyOf(splits);
            task.inbox.add(() -> task.reader.addSplits(sent));
        });
    }

    @Override
    public void signalNoMoreSplits(int subtask) {
        SimulatedTask task = running(subtask);
        task.inbox.add(task.reader::notifyNoMoreSplits);
    }

    /** Flink fails the job over an event to a task that is down, and can fail a finished one. */
    private SimulatedTask running(int subtask) {
        SimulatedTask task = tasks[subtask];
        if (task == null || !task.registered || task.finished) {
            fail("An event was sent to task %d, which is not running", subtask);
        }
        return task;
    }

    @Override
    public <T> void callAsync(Callable<T> callable, BiConsumer<T, Throwable> handler) {
        work.add(() -> {
            try {
                T result = callable.call();
                results.add(() -> handler.accept(result, null));
            } catch (Exception e) {
                results.add(() -> handler.accept(null, e));
            }
        });
    }

    @Override
    public <T> void callAsync(Callable<T> callable, BiConsumer<T, Throwable> handler, long delay, long period) {
        fail("A repeating timer would cost CPU on a silent topic");
    }

    @Override
    public void runInCoordinatorThread(Runnable runnable) {
        results.add(runnable);
    }
}
