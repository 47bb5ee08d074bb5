package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Bounded jobs, batch, speculative execution and {@code HybridSource}. */
@ExtendWith(TestFlink.class)
class ExecutionModesTest {
    /** Has one slot for each attempt that a test needs, a JobManager that can be deposed, and speculates eagerly. */
    private static MiniCluster own;

    private final TestKafka kafka = TestKafka.shared();
    private final String topic = kafka.newTopic("modes", 3);
    private final List<String> written = new ArrayList<>();

    @TempDir
    Path directory;

    @BeforeAll
    static void startCluster() throws Exception {
        Configuration configuration = Configuration.fromMap(Map.of(
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "execution.batch.speculative.enabled", "true",
                "execution.batch.speculative.block-slow-node-duration", "0 s",
                "slow-task-detector.check-interval", "100 ms",
                "slow-task-detector.execution-time.baseline-lower-bound", "0 s",
                "slow-task-detector.execution-time.baseline-ratio", "0.5"));
        own = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setNumSlotsPerTaskManager(3)
                .setHaServices(MiniCluster.HaServices.WITH_LEADERSHIP_CONTROL)
                .withRandomPorts()
                .build());
        own.start();
    }

    @AfterAll
    static void stopCluster() throws Exception {
        own.close();
    }

    private void write(int partition, int count) {
        List<String> values = IntStream.range(written.size(), written.size() + count)
                .mapToObj(number -> "v" + number)
                .toList();
        kafka.produce(topic, partition, values);
        written.addAll(values);
    }

    private KafkaSourceBuilder<String> bounded() {
        return RunningJob.source(kafka.bootstrapServers()).setTopics(topic).setBounded(OffsetsInitializer.latest());
    }

    /** Flink discards the state of a finished task, so the values are gathered in one that finishes last. */
    private RunningJob.Launch streaming(KafkaSourceBuilder<String> source) {
        return RunningJob.of(source)
                .readers(3)
                .through(DataStream::global)
                .with("execution.buffer-timeout.interval", "5 ms");
    }

    private RunningJob.Launch batch(KafkaSourceBuilder<String> source) {
        return RunningJob.of(source).with("execution.runtime-mode", "BATCH").on(own);
    }

    @Test
    void boundedJobWithFinishedReadersIsRestoredAndFinishesAtItsOriginalStop() throws Exception {
        write(0, 1);
        write(1, 2000);
        RunningJob first = streaming(bounded().setRateLimit(20)).start();
        first.await("the short partition", () -> first.values().contains("v0"));
        String savepoint = first.awaitCheckpoint().stop(directory);
        assertThat(first.values()).hasSizeLessThan(written.size());
        kafka.produce(topic, 0, "after the stop");
        kafka.produce(topic, 1, "after the stop");

        streaming(bounded()).readers(2).from(savepoint).start().awaitFinish().awaitValues(written);
        assertThat(RunningJob.of(RunningJob.source(kafka.bootstrapServers()).setTopics(topic))
                        .through(DataStream::global)
                        .from(savepoint)
                        .start()
                        .awaitFailure())
                .contains("no position for partitions 0, 2 of '" + topic);
    }

    @Test
    void boundedJobFinishesAfterItsJobManagerFailsOver() throws Exception {
        write(0, 1);
        write(1, 300);
        RunningJob job = streaming(bounded().setRateLimit(100))
                .with("execution.checkpointing.dir", directory.toUri().toString())
                .on(own)
                .start();
        job.await("some records", () -> job.values().size() > 10);
        job.awaitCheckpoint();
        kafka.produce(topic, 1, "after the stop");
        JobID id = job.client().getJobID();
        HaLeadershipControl leadership = own.getHaLeadershipControl().orElseThrow();
        leadership.revokeJobMasterLeadership(id).join();
        assertThat(job.values()).hasSizeLessThan(written.size());
        leadership.grantJobMasterLeadership(id).join();

        job.awaitFinish().awaitValues(written);
        assertThat(own.getJobStatus(id).join()).isEqualTo(JobStatus.FINISHED);
    }

    @Test
    void batchJobRunsMoreReadersThanThereAreSlots() throws Exception {
        IntStream.range(0, 3).forEach(partition -> write(partition, 10));
        batch(bounded()).readers(5).start().awaitFinish().awaitValues(written);
    }

    private static final class FirstAttemptHangs extends RichMapFunction<String, String> {
        @Override
        public String map(String value) throws InterruptedException {
            TaskInfo task = getRuntimeContext().getTaskInfo();
            if (task.getIndexOfThisSubtask() == 0 && task.getAttemptNumber() == 0) {
                new CountDownLatch(1).await();
            }
            return value;
        }
    }

    @Test
    void speculativeAttemptTakesOverFromOneThatHangs() throws Exception {
        IntStream.range(0, 3).forEach(partition -> write(partition, 10));
        batch(bounded().setRateLimit(1000))
                .through(stream -> stream.map(new FirstAttemptHangs()).global())
                .start()
                .awaitFinish()
                .awaitValues(written);
    }

    @Test
    void hybridSourceGoesFromOneKafkaSourceToTheNextAcrossFailuresAndARescale() throws Exception {
        write(0, 5);
        write(1, 5);
        String live = kafka.newTopic("live", 2);
        kafka.produce(live, 0, "live 0");
        written.add("live 0");
        HybridSource<String> source = HybridSource.builder(bounded().build())
                .addSource(RunningJob.source(kafka.bootstrapServers())
                        .setTopics(live)
                        .build())
                .build();
        RunningJob job = RunningJob.of(source).readers(3).restarting().start().awaitValues(written);
        IntStream.range(0, 3).forEach(job::failTask);
        kafka.growTopic(live, 3);
        kafka.produce(live, 2, "live 2");
        written.add("live 2");
        String savepoint = job.awaitValues(written).stop(directory);

        kafka.produce(live, 1, "live 1");
        written.add("live 1");
        RunningJob.of(source).from(savepoint).start().awaitValues(written);
    }

    @Test
    void hybridReaderWithoutSplitsFindsItsWayBackThroughAnEarlierSourceAfterAFailure() throws Exception {
        written.add("from a file");
        Path file = Files.write(directory.resolve("history"), written);
        HybridSource<String> source = HybridSource.builder(FileSource.forRecordStreamFormat(
                                new TextLineInputFormat(), new org.apache.flink.core.fs.Path(file.toUri()))
                        .build())
                .addSource(RunningJob.source(kafka.bootstrapServers())
                        .setTopics(topic)
                        .build())
                .build();
        write(0, 1);
        RunningJob job = RunningJob.of(source).readers(4).restarting().start().awaitValues(written);
        job.failTask(3);
        kafka.growTopic(topic, 4);
        write(3, 1);
        assertThat(job.awaitValues(written).valuesByReader().get(3)).contains(written.get(written.size() - 1));
        assertThat(job.restarts()).isOne();
    }
}
