package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.job.Probe;
import io.kafkasrc.benchmark.job.Read;
import io.kafkasrc.benchmark.job.Readers;
import io.kafkasrc.benchmark.job.StreamJob;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The time from a producer's {@code send} to the source's emit. Both are in this JVM, and share its clock. */
public final class Latency {
    private static final int RECORDS_PER_SECOND = 10_000;
    private static final Duration SHORTEST_RUN = Duration.ofMillis(200);
    private static final AtomicLongArray AGES = new AtomicLongArray(RECORDS_PER_SECOND * 60);
    private static final AtomicInteger EMITTED = new AtomicInteger();

    private Latency() {}

    public static Map<Figure, Double> run(Trial trial) {
        Job timed = StreamJob.of(Readers.strings()).then(values -> values.filter(Latency::record));
        LiveLoad load = new LiveLoad(trial, RECORDS_PER_SECOND, 0);
        try (load;
                RunningJob job = trial.start(trial.plan(timed, trial.read(Read.Extent.NEW_RECORDS)), 1)) {
            job.awaitCount(1);
            // At this rate the compiler takes longer to see which code is hot.
            job.idle(trial.effort().longestWarmUp().multipliedBy(2));
            CompilerThreads.giveWay();
            int from = (int) Probe.count();
            job.idle(SHORTEST_RUN.plus(trial.effort().measure().multipliedBy(2)));
            int to = (int) Probe.count();
            return Map.of(
                    Figure.LATENCY_P50, Statistics.percentile(millis(from, to), 50),
                    Figure.LATENCY_P99, Statistics.percentile(millis(from, to), 99));
        }
    }

    private static boolean record(String value) {
        AGES.set(EMITTED.getAndIncrement(), LiveLoad.age(value));
        return true;
    }

    private static DoubleStream millis(int from, int to) {
        return IntStream.range(from, to).mapToDouble(i -> AGES.get(i) / 1e6);
    }
}
