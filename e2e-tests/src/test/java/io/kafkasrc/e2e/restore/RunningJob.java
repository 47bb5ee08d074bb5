package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.e2e.TestFlink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.awaitility.Awaitility;

/** A checkpointed job that records a source's values exactly once, across failures and savepoints. */
final class RunningJob {
    private final JobClient client;
    private final Probe probe;
    private final CompletableFuture<?> end;

    private RunningJob(JobClient client, Probe probe) {
        this.client = client;
        this.probe = probe;
        this.end = client.getJobExecutionResult();
    }

    /** A source of text values that discovers quickly. */
    static KafkaSourceBuilder<String> source(String bootstrapServers) {
        return KafkaSource.<String>builder()
                .setBootstrapServers(bootstrapServers)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .setDiscoveryInterval(Duration.ofMillis(100));
    }

    static Launch of(KafkaSourceBuilder<String> source) {
        return new Launch(source.build());
    }

    static Launch of(Source<String, ?, ?> source) {
        return new Launch(source);
    }

    /** How to start a job. By default it has two readers and fails at its first error. */
    static final class Launch {
        private final Source<String, ?, ?> source;
        private final Configuration configuration = Configuration.fromMap(
                Map.of("restart-strategy.type", "none", "execution.checkpointing.interval", "100 ms"));
        private UnaryOperator<DataStream<String>> stage = stream -> stream;
        private WatermarkStrategy<String> watermarks = WatermarkStrategy.noWatermarks();
        private MiniCluster cluster;
        private int parallelism = 2;
        private String uid = "source";

        private Launch(Source<String, ?, ?> source) {
            this.source = source;
        }

        Launch with(String key, String value) {
            configuration.setString(key, value);
            return this;
        }

        /** Does nothing for null. */
        Launch from(String savepoint) {
            return savepoint == null ? this : with("execution.state-recovery.path", savepoint);
        }

        Launch restarting() {
            return with("restart-strategy.type", "fixed-delay")
                    .with("restart-strategy.fixed-delay.attempts", "1000")
                    .with("restart-strategy.fixed-delay.delay", "50 ms");
        }

        Launch readers(int count) {
            parallelism = count;
            return this;
        }

        Launch uid(String newUid) {
            uid = newUid;
            return this;
        }

        Launch through(UnaryOperator<DataStream<String>> newStage) {
            stage = newStage;
            return this;
        }

        Launch watermarks(WatermarkStrategy<String> strategy) {
            watermarks = strategy;
            return this;
        }

        Launch on(MiniCluster ownCluster) {
            cluster = ownCluster;
            return this;
        }

        RunningJob start() throws Exception {
            Probe probe = new Probe();
            StreamExecutionEnvironment env = new TestStreamEnvironment(
                    cluster == null ? TestFlink.cluster() : cluster, configuration, parallelism, List.of(), List.of());
            stage.apply(env.fromSource(new Probe.Fallible<>(source, probe), watermarks, "kafka", Types.STRING)
                            .uid(uid))
                    .map(new Probe.Recorder(probe))
                    .uid("recorder")
                    .sinkTo(new DiscardingSink<>())
                    .uid("sink");
            return new RunningJob(env.executeAsync(), probe);
        }
    }

    JobClient client() {
        return client;
    }

    List<String> values() {
        return probe.values.values().stream().flatMap(List::stream).toList();
    }

    Map<Integer, List<String>> valuesByReader() {
        return probe.values;
    }

    /** Waits for a condition, and fails at once if the job does. */
    void await(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(90))
                .until(() -> {
                    if (end.isCompletedExceptionally()) {
                        end.join();
                    }
                    return condition.call();
                });
    }

    RunningJob awaitValues(String... expected) {
        return awaitValues(List.of(expected));
    }

    /** Waits until the job has received these, in any order, and checks that a checkpoint later it has nothing else. */
    RunningJob awaitValues(List<String> expected) {
        await("the values " + expected, () -> values().size() >= expected.size());
        awaitCheckpoint();
        assertThat(values()).containsExactlyInAnyOrderElementsOf(expected);
        return this;
    }

    /** Waits for a checkpoint that begins after this call, or for the job to finish. */
    RunningJob awaitCheckpoint() {
        long underWay = probe.checkpoints.get() + 1;
        await("a checkpoint", () -> probe.checkpoints.get() > underWay || end.isDone());
        return this;
    }

    /** Waits until every split is with its reader. */
    RunningJob awaitSplits(int count) {
        await(
                count + " splits",
                () -> TestFlink.metrics()
                                .findMetrics(client.getJobID(), "partition\\.\\d+\\.currentOffset")
                                .size()
                        == count);
        return this;
    }

    RunningJob awaitFinish() {
        await("the end of the job", end::isDone);
        end.join();
        return this;
    }

    /** Waits for the job to fail, and returns the stack trace. */
    String awaitFailure() {
        Awaitility.await("a failure").atMost(Duration.ofSeconds(90)).until(end::isDone);
        assertThat(end).isCompletedExceptionally();
        return end.handle((result, failure) -> ExceptionUtils.stringifyException(failure))
                .join();
    }

    /** Stops the job, and returns its savepoint. */
    String stop(Path directory) {
        awaitCheckpoint();
        String savepoint = client.stopWithSavepoint(false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .join();
        awaitFinish();
        return savepoint;
    }

    /** Fails one task and leaves the coordinator running. */
    void failTask(int subtask) {
        long before = restarts();
        probe.taskToFail.set(subtask);
        awaitRestart(before);
    }

    void failCoordinator() {
        long before = restarts();
        cueCoordinatorFailure();
        awaitRestart(before);
    }

    void cueCoordinatorFailure() {
        probe.failCoordinator.set(true);
    }

    private void awaitRestart(long before) {
        await("a restart", () -> restarts() > before);
        awaitCheckpoint();
    }

    long restarts() {
        return gauge("numRestarts$");
    }

    /** The highest value among the gauges whose identifiers match. */
    long gauge(String pattern) {
        return TestFlink.metrics().findMetrics(client.getJobID(), pattern).values().stream()
                .mapToLong(gauge -> ((Number) ((Gauge<?>) gauge).getValue()).longValue())
                .max()
                .orElseThrow();
    }
}
