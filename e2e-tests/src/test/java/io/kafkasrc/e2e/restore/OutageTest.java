package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Node;
import io.kafkasrc.broker.Patience;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Brokers go down. No job here has a restart strategy, so any restart fails the test. */
@ExtendWith(TestFlink.class)
class OutageTest {
    private static final Duration CLIENT_TIME_OUT = Duration.ofSeconds(3);

    private static EmbeddedKafka cluster;
    private static TestKafka kafka;

    @TempDir
    Path savepoints;

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedKafka.builder().brokers(2).start();
        kafka = new TestKafka(cluster.bootstrapServers());
    }

    @AfterAll
    static void stopCluster() {
        kafka.close();
        cluster.close();
    }

    @BeforeEach
    void startBrokers() {
        cluster.brokers().stream().filter(broker -> !broker.isRunning()).forEach(Node::start);
    }

    private static String newTopic(Map<Integer, List<Integer>> replicas, Map<String, String> config) {
        String name = TestKafka.uniqueName("outage");
        kafka.createTopic(new NewTopic(name, replicas).configs(config));
        return name;
    }

    private static KafkaSourceBuilder<String> source(String topic) {
        return RunningJob.source(cluster.bootstrapServers()).setTopics(topic);
    }

    @Test
    void partitionWithoutALeaderHoldsEventTimeAndKeepsItsOffsetWhileTheOthersFlow() throws Exception {
        String topic = newTopic(Map.of(0, List.of(0), 1, List.of(1)), Map.of());
        kafka.produce(topic, 0, "a0");
        kafka.produce(topic, 1, "b0");
        String first =
                RunningJob.of(source(topic)).start().awaitValues("a0", "b0").stop(savepoints);
        kafka.produce(topic, 0, "a1");
        kafka.produce(topic, 1, "b1");
        cluster.broker(1).stop();

        RunningJob fresh = RunningJob.of(source(topic).setPartitionIdleTimeout(Duration.ofMillis(100)))
                .watermarks(WatermarkStrategy.forMonotonousTimestamps())
                .through(stream -> stream.global())
                .start();
        String second = RunningJob.of(source(topic))
                .from(first)
                .start()
                .awaitValues("a0", "b0", "a1")
                .stop(savepoints);
        RunningJob restored =
                RunningJob.of(source(topic)).from(second).readers(1).start();
        fresh.awaitValues("a0", "a1").awaitSplits(2).awaitCheckpoint().awaitCheckpoint();
        assertThat(fresh.gauge("Map\\.0\\.currentInputWatermark")).isEqualTo(Long.MIN_VALUE);

        cluster.broker(1).start();
        List.of(fresh, restored).forEach(job -> job.awaitValues("a0", "a1", "b0", "b1"));
        fresh.await("a watermark", () -> fresh.gauge("Map\\.0\\.currentInputWatermark") > 0);
    }

    @Test
    void outageOfAllBrokersStopsNeitherCheckpointsNorARestoreAndCommitsCatchUp() throws Exception {
        String topic = newTopic(Map.of(0, List.of(0, 1), 1, List.of(1, 0)), Map.of());
        String group = TestKafka.uniqueName("group");
        KafkaSourceBuilder<String> source = source(topic).setGroupId(group);
        for (String key : List.of(
                "request.timeout.ms",
                "default.api.timeout.ms",
                "metadata.max.age.ms",
                "socket.connection.setup.timeout.max.ms")) {
            source.setProperty(key, Long.toString(CLIENT_TIME_OUT.toMillis()));
        }
        kafka.produce(topic, 0, "before");
        String savepoint = RunningJob.of(source).start().awaitValues("before").stop(savepoints);
        RunningJob running = RunningJob.of(source).start().awaitValues("before");

        try (CapturedLog log = new CapturedLog()) {
            cluster.brokers().forEach(Node::kill);
            long end = System.nanoTime() + CLIENT_TIME_OUT.multipliedBy(2).toNanos();
            RunningJob restored = RunningJob.of(source).from(savepoint).start();
            while (System.nanoTime() < end) {
                List.of(running, restored).forEach(RunningJob::awaitCheckpoint);
            }
            running.await(
                    "the warning",
                    () -> !log.linesContaining("All state is kept").isEmpty());
            running.await("the metric", () -> running.gauge("unreachableBrokers") > 0);
            assertThat(log.linesContaining("All state is kept")).hasSizeLessThan(3);
            cluster.brokers().forEach(Node::launch);

            kafka.produce(topic, 1, "after");
            List.of(running, restored).forEach(job -> job.awaitValues("before", "after"));
            running.await("the commits", () -> kafka.committedOffsets(group).equals(kafka.endOffsets(topic)));
        }
    }

    @Test
    void rollingRestartUnderLoadLosesNothingAndLeavesTheGroupWithoutLag() throws Exception {
        String topic = newTopic(Map.of(0, List.of(0, 1), 1, List.of(1, 0)), Map.of());
        String group = TestKafka.uniqueName("group");
        Tally tally = new Tally();
        RunningJob job = RunningJob.of(source(topic).setGroupId(group).setDecoder(Tally.DECODER))
                .through(tally::count)
                .start();
        try (TransactionalLoad load = new TransactionalLoad(kafka, List.of(topic), 1)) {
            for (Node broker : cluster.brokers()) {
                load.awaitCommit();
                broker.stop();
                load.awaitCommit();
                broker.start();
                Patience.await("full replication", () -> Replicas.areInSync(kafka, topic));
            }
            Replicas.assign(kafka, topic, 0, List.of(0));
            load.awaitCommit();
        }
        tally.awaitSameAsConsumer(job, kafka, List.of(topic));
        job.await("the commits", () -> kafka.committedOffsets(group).equals(kafka.endOffsets(topic)));
    }

    @Test
    void uncleanElectionThatTruncatesWhatWasReadIsAGap() throws Exception {
        String topic = newTopic(Map.of(0, List.of(0, 1)), Map.of("unclean.leader.election.enable", "true"));
        kafka.produce(topic, 0, "shared");
        RunningJob strict = RunningJob.of(source(topic)).readers(1).start();
        RunningJob lenient = RunningJob.of(source(topic).setOnDataLoss(OnDataLoss.CONTINUE))
                .readers(1)
                .start();
        cluster.broker(1).stop();
        kafka.produce(topic, 0, "doomed", "doomed too");
        List.of(strict, lenient).forEach(job -> job.awaitValues("shared", "doomed", "doomed too"));
        String savepoint = RunningJob.of(source(topic))
                .start()
                .awaitValues(strict.values())
                .stop(savepoints);

        cluster.broker(0).stop();
        cluster.broker(1).start();
        kafka.produce(topic, 0, "x", "y", "z");

        String truncated = "was at offset 3, but its leader holds other records or none from 1 on";
        assertThat(strict.awaitFailure()).contains(truncated, "scan.on-data-loss");
        lenient.awaitValues("shared", "doomed", "doomed too", "x", "y", "z");
        // By now the new log has grown past the offset, so only the leader epoch can tell.
        assertThat(RunningJob.of(source(topic)).from(savepoint).start().awaitFailure())
                .contains(truncated);
    }
}
