package io.kafkasrc.cli.demo;

import io.kafkasrc.broker.Loopback;
import io.kafkasrc.broker.Patience;
import java.net.URI;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.table.api.TableEnvironment;

/** A Flink cluster inside this JVM, which listens on loopback only. */
final class LocalFlink implements AutoCloseable {
    private static final int PARALLELISM = 2;

    private final MiniCluster cluster;

    LocalFlink() throws Exception {
        Configuration configuration = Configuration.fromMap(Map.of(
                "rest.bind-address", Loopback.HOST,
                "jobmanager.bind-host", Loopback.HOST,
                "taskmanager.bind-host", Loopback.HOST,
                "taskmanager.host", Loopback.HOST,
                "taskmanager.memory.managed.size", "256m"));
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setNumSlotsPerTaskManager(PARALLELISM)
                .withRandomPorts()
                .build());
        cluster.start();
    }

    /** An environment whose statements run on this cluster. */
    TableEnvironment tables(Map<String, String> settings) {
        URI rest = cluster.getRestAddress().join();
        Configuration configuration = Configuration.fromMap(settings);
        configuration.setString("execution.target", "remote");
        configuration.setString("rest.address", Loopback.HOST);
        configuration.setString("rest.port", String.valueOf(rest.getPort()));
        configuration.setString("parallelism.default", String.valueOf(PARALLELISM));
        return TableEnvironment.create(configuration);
    }

    /** Fails the job's tasks by taking their TaskManager away, starts another, and waits for the job to restart. */
    void replaceTaskManager(JobID job) throws Exception {
        cluster.terminateTaskManager(0).join();
        cluster.startTaskManager();
        Patience.await("the query to restart", () -> {
            AccessExecutionGraph graph = alive(job);
            return graph.getStatusTimestamp(JobStatus.RESTARTING) > 0 && graph.getState() == JobStatus.RUNNING;
        });
    }

    /** Ends event time, which closes the open windows, and stops the job. */
    void drain(JobID job, String savepointDirectory) {
        cluster.stopWithSavepoint(job, savepointDirectory, true, SavepointFormatType.CANONICAL)
                .join();
    }

    /** The job's state; or its failure, thrown. */
    AccessExecutionGraph alive(JobID job) {
        AccessExecutionGraph graph = cluster.getExecutionGraph(job).join();
        ErrorInfo failure = graph.getFailureInfo();
        if (graph.getState() == JobStatus.FAILED && failure != null) {
            throw new IllegalStateException("The query failed: " + failure.getExceptionAsString());
        }
        return graph;
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }
}
