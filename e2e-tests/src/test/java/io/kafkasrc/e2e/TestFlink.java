package io.kafkasrc.e2e;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The Flink cluster that all test classes share, started on first use.
 *
 * <p>With {@code @ExtendWith(TestFlink.class)}, jobs that a test leaves running are cancelled after it.
 */
public final class TestFlink implements AfterEachCallback {
    private static final int SLOTS = 16;
    private static final InMemoryReporter METRICS = InMemoryReporter.create();

    private static MiniCluster cluster;

    public static synchronized MiniCluster cluster() {
        if (cluster == null) {
            Configuration configuration = new Configuration();
            configuration.setString("rest.bind-address", "127.0.0.1");
            configuration.setString("jobmanager.bind-host", "127.0.0.1");
            configuration.setString("taskmanager.memory.managed.size", "2g");
            configuration.setString("taskmanager.memory.network.min", "128m");
            configuration.setString("taskmanager.memory.network.max", "128m");
            METRICS.addToConfiguration(configuration);
            MiniCluster started = new MiniCluster(new MiniClusterConfiguration.Builder()
                    .setConfiguration(configuration)
                    .setNumSlotsPerTaskManager(SLOTS)
                    .withRandomPorts()
                    .build());
            try {
                started.start();
            } catch (Exception e) {
                throw new IllegalStateException("Flink did not start.", e);
            }
            cluster = started;
        }
        return cluster;
    }

    /** The metrics of the jobs that are running. */
    public static InMemoryReporter metrics() {
        return METRICS;
    }

    /** An environment whose jobs fail at their first error. */
    public static StreamExecutionEnvironment env(int parallelism) {
        return env(parallelism, new Configuration());
    }

    /** The same, unless the configuration names a restart strategy. It may also name a savepoint. */
    public static StreamExecutionEnvironment env(int parallelism, Configuration overrides) {
        Configuration configuration = new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        configuration.addAll(overrides);
        return new TestStreamEnvironment(cluster(), configuration, parallelism, List.of(), List.of());
    }

    public static StreamTableEnvironment streamingTables(int parallelism) {
        return StreamTableEnvironment.create(env(parallelism));
    }

    public static StreamTableEnvironment batchTables(int parallelism) {
        return StreamTableEnvironment.create(env(parallelism), EnvironmentSettings.inBatchMode());
    }

    /** Cancels every job, and waits until all have ended. */
    public static synchronized void cancelJobs() {
        if (cluster == null) {
            return;
        }
        await().pollDelay(Duration.ZERO).atMost(Duration.ofMinutes(1)).until(() -> {
            List<JobStatusMessage> running = cluster.listJobs().get().stream()
                    .filter(job -> !job.getJobState().isTerminalState())
                    .toList();
            running.forEach(job -> cluster.cancelJob(job.getJobId()));
            return running.isEmpty();
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        cancelJobs();
    }
}
