package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.job.Probe;
import io.kafkasrc.benchmark.job.Read;
import io.kafkasrc.broker.Loopback;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** One connector on one workload, in a JVM and a Flink cluster of its own. */
public final class Trial {
    /** The interval of a job that takes no checkpoint by itself. */
    static final Duration ONLY_ON_REQUEST = Duration.ofDays(1);

    private static final Duration CHECKPOINT_INTERVAL = Duration.ofMillis(500);
    private static final Duration CLUSTER_POLL = Duration.ofMillis(10);
    private static final int SLOTS = 2;

    private final TrialOrder order;
    private final Dataset dataset;
    private final Job job;
    private final Profiler profiler;
    private final MiniCluster cluster;

    public Trial(TrialOrder order, Dataset dataset, Job job) throws Exception {
        this.order = order;
        this.dataset = order.settings().effort().sized(dataset);
        this.job = job;
        profiler = new Profiler(order.settings().profileEvent());
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(Map.of(
                        "rest.bind-address",
                        Loopback.HOST,
                        "jobmanager.bind-host",
                        Loopback.HOST,
                        "taskmanager.bind-host",
                        Loopback.HOST,
                        "metrics.reporter.stock.factory.class",
                        StockFormatCounters.class.getName(),
                        "io.tmp.dirs",
                        order.scratch())))
                .setNumSlotsPerTaskManager(SLOTS)
                .withRandomPorts()
                .build());
        cluster.start();
        // That returns while the cluster is still starting, which would count as the first job's start-up.
        while (cluster.requestClusterOverview().join().getNumSlotsTotal() < SLOTS) {
            LockSupport.parkNanos(CLUSTER_POLL.toNanos());
        }
    }

    /** Measures, and only then takes the checksum, so that its code does not shape what the compiler makes. */
    public Outcome run(Experiment experiment) throws Exception {
        profiler.resume();
        Map<Figure, Double> figures = experiment.run(this);
        profiler.report(order.workload() + "-" + order.contender());
        return new Outcome(figures, order.checksum() ? checksum() : null);
    }

    Dataset dataset() {
        return dataset;
    }

    Job job() {
        return job;
    }

    TrialOrder order() {
        return order;
    }

    Effort effort() {
        return order.settings().effort();
    }

    Profiler profiler() {
        return profiler;
    }

    Read read(Read.Extent extent) {
        Map<String, String> properties = new HashMap<>(order.contender().properties());
        properties.put("group.id", "bench-" + ProcessHandle.current().pid());
        if (dataset.transactional()) {
            properties.put("isolation.level", "read_committed");
        }
        properties.putAll(order.properties());
        return new Read(order.contender(), dataset, extent, properties, order.registryUrl());
    }

    JobGraph plan(Job planned, Read read) {
        return plan(planned, read, CHECKPOINT_INTERVAL);
    }

    JobGraph plan(Job planned, Read read, Duration checkpointInterval) {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "restart-strategy.type", "none",
                "execution.checkpointing.dir",
                        Path.of(order.scratch(), "checkpoints").toUri().toString())));
        env.enableCheckpointing(checkpointInterval.toMillis());
        planned.addTo(env, read);
        return env.getStreamGraph().getJobGraph();
    }

    /** Runs a plan, which may have run before. The probe hears from it after each {@code step} values. */
    RunningJob start(JobGraph plan, int step) {
        Probe.countInStepsOf(step);
        return submit(plan);
    }

    private RunningJob submit(JobGraph plan) {
        plan.setJobID(new JobID());
        cluster.submitJob(plan).join();
        return new RunningJob(cluster, plan.getJobID());
    }

    private Outcome.Checksum checksum() {
        Dataset sample = dataset.sample();
        Read read = read(job.canBeBounded() ? Read.Extent.BOUNDED : Read.Extent.ENDLESS);
        Probe.sumUp();
        try (RunningJob running = submit(plan(job, read.of(sample)))) {
            if (job.canBeBounded()) {
                running.awaitFinish();
            } else {
                running.awaitCount(sample.committedRecords());
            }
        }
        return new Outcome.Checksum(Probe.count(), Probe.checksum());
    }
}
