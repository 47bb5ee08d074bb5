package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.job.Probe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** A submitted job. Every wait fails if the job does, and closing cancels it. */
final class RunningJob implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(4);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final MiniCluster cluster;
    private final JobID id;
    private final CompletableFuture<JobResult> result;

    RunningJob(MiniCluster cluster, JobID id) {
        this.cluster = cluster;
        this.id = id;
        result = cluster.requestJobResult(id);
    }

    void await(BooleanSupplier condition) {
        Stopwatch waited = new Stopwatch();
        while (!condition.getAsBoolean()) {
            if (waited.hasReached(PATIENCE)) {
                throw new IllegalStateException("The job is stuck after " + Probe.count() + " values.");
            }
            idle(POLL);
        }
    }

    void awaitCount(long values) {
        await(() -> Probe.count() >= values);
    }

    /** Returns the milliseconds from running to finished. */
    double awaitFinish() {
        await(result::isDone);
        checkNotFailed();
        AccessExecutionGraph graph = cluster.getExecutionGraph(id).join();
        return (double) (graph.getStatusTimestamp(JobStatus.FINISHED) - graph.getStatusTimestamp(JobStatus.RUNNING));
    }

    /** Lets the job run undisturbed. */
    void idle(Duration time) {
        Stopwatch idled = new Stopwatch();
        do {
            LockSupport.parkNanos(time.toNanos() - idled.nanos());
        } while (!idled.hasReached(time));
        checkNotFailed();
    }

    /** Takes a checkpoint, and returns the milliseconds until it was complete. */
    double checkpoint() {
        Stopwatch taken = new Stopwatch();
        cluster.triggerCheckpoint(id).join();
        return taken.millis();
    }

    /** Takes a savepoint under a directory, and returns its location. */
    String savepoint(Path directory) {
        return cluster.triggerSavepoint(id, directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
                .join();
    }

    @Override
    public void close() {
        if (!result.isDone()) {
            cluster.cancelJob(id).join();
        }
        result.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    private void checkNotFailed() {
        if (result.isDone()) {
            result.join().getSerializedThrowable().ifPresent(failure -> {
                throw new IllegalStateException("The job failed.", failure);
            });
        }
    }
}
