package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.job.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** Experiments on a job's start, its end, and its silence. */
public final class Timings {
    private static final Duration SHORTEST_SILENCE = Duration.ofSeconds(1);

    private Timings() {}

    /** A bounded job from running to finished, after warming up on the sample. */
    public static Map<Figure, Double> bounded(Trial trial) {
        Read read = trial.read(Read.Extent.BOUNDED);
        JobGraph sample = trial.plan(trial.job(), read.of(trial.dataset().sample()));
        JobGraph whole = trial.plan(trial.job(), read);
        repeat(trial, sample, trial.effort().shortestWarmUp());
        trial.profiler().discard();
        trial.profiler().resume();
        return Map.of(Figure.DURATION, repeat(trial, whole, trial.effort().measure()));
    }

    /** The first job of a cold JVM, whose Flink cluster is up. */
    public static Map<Figure, Double> startUp(Trial trial) {
        Stopwatch starting = new Stopwatch();
        try (RunningJob job = trial.start(trial.plan(trial.job(), trial.read(Read.Extent.ENDLESS)), 1)) {
            job.awaitCount(1);
            return Map.of(Figure.FIRST_RECORD, starting.millis());
        }
    }

    /** The CPU of a job that has read all there is, Flink's own share included. */
    public static Map<Figure, Double> silence(Trial trial) {
        try (RunningJob job = trial.start(trial.plan(trial.job(), trial.read(Read.Extent.ENDLESS)), 1)) {
            job.awaitCount(trial.dataset().committedRecords());
            job.idle(trial.effort().shortestWarmUp());
            Duration time = SHORTEST_SILENCE.plus(trial.effort().measure().multipliedBy(2));
            return Map.of(Figure.SILENT_CPU, cpuMillisPerSecond(job, time));
        }
    }

    static double cpuMillisPerSecond(RunningJob job, Duration time) {
        ThreadMeter cpu = ThreadMeter.cpuNanos();
        job.idle(time);
        return cpu.used() * 1e3 / time.toNanos();
    }

    /** Runs the job at least once, and returns the median of its durations. */
    private static double repeat(Trial trial, JobGraph plan, Duration time) {
        List<Double> durations = new ArrayList<>();
        Stopwatch total = new Stopwatch();
        do {
            try (RunningJob job = trial.start(plan, Integer.MAX_VALUE)) {
                durations.add(job.awaitFinish());
            }
        } while (!total.hasReached(time));
        return Statistics.median(durations);
    }
}
