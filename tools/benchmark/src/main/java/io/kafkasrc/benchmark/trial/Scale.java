package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.job.Read;
import java.time.Duration;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** What start, checkpoint and discovery cost on one of the dataset's topics, and on all of them. */
public final class Scale {
    private static final int CHECKPOINTS = 15;

    private Scale() {}

    private record Costs(double start, double checkpoint, double discovery) {}

    public static Map<Figure, Double> run(Trial trial) {
        Dataset all = trial.dataset();
        // Thrown away. Warming up on thousands of partitions keeps a cold first run from flattering the growth.
        costs(trial, all.times(all.topicCount() / 2), Duration.ofMillis(1));
        Duration rounds = Duration.ofSeconds(
                Math.max(1, trial.effort().measure().multipliedBy(3).toSeconds()));
        Costs small = costs(trial, all.times(1), rounds);
        Costs large = costs(trial, all, rounds);
        return Map.of(
                Figure.START_SMALL, small.start,
                Figure.START_LARGE, large.start,
                Figure.START_GROWTH, large.start / small.start,
                Figure.CHECKPOINT_SMALL, small.checkpoint,
                Figure.CHECKPOINT_LARGE, large.checkpoint,
                Figure.CHECKPOINT_GROWTH, large.checkpoint / small.checkpoint,
                Figure.DISCOVERY_SMALL, small.discovery,
                Figure.DISCOVERY_LARGE, large.discovery,
                Figure.DISCOVERY_GROWTH, large.discovery / small.discovery);
    }

    private static Costs costs(Trial trial, Dataset dataset, Duration rounds) {
        // With one discovery a second, CPU per second is CPU per discovery.
        Read read = trial.read(Read.Extent.ENDLESS).of(dataset).with("partition.discovery.interval.ms", "1000");
        JobGraph plan = trial.plan(trial.job(), read, Trial.ONLY_ON_REQUEST);
        Stopwatch starting = new Stopwatch();
        try (RunningJob job = trial.start(plan, 1)) {
            job.awaitCount(dataset.committedRecords() * dataset.topicCount());
            double start = starting.millis();
            // Registering the metrics, and compiling, go on after the last record.
            job.idle(trial.effort().shortestWarmUp());
            double discovery = Timings.cpuMillisPerSecond(job, rounds);

            // The first checkpoint sets off the commit of every offset, which goes on beside the next several.
            double checkpoint = Statistics.percentile(
                    DoubleStream.generate(job::checkpoint).skip(CHECKPOINTS).limit(CHECKPOINTS), 50);
            return new Costs(start, checkpoint, discovery);
        }
    }
}
