package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic is deleted or re-created under a job or its savepoint. */
@ExtendWith(TestFlink.class)
class ReplacedTopicTest {
    private final TestKafka kafka = TestKafka.shared();
    private final String topic = kafka.newTopic("replaced", 2);

    @TempDir
    Path savepoints;

    private KafkaSourceBuilder<String> source() {
        return RunningJob.source(kafka.bootstrapServers()).setTopics(topic);
    }

    private KafkaSourceBuilder<String> byPattern() {
        return RunningJob.source(kafka.bootstrapServers()).setTopicPattern(Pattern.compile(topic));
    }

    /** Equal values make equal records, as a mirror would. */
    private void write(String... values) {
        kafka.produce(Stream.of(values)
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, 0, 1000L, null, TestKafka.bytes(value)))
                .toList());
    }

    private void recreate(int partitions, String... values) {
        kafka.deleteTopic(topic);
        kafka.createTopic(topic, partitions);
        write(values);
    }

    private String savepointAfterReadingAB() throws Exception {
        write("a", "b");
        return RunningJob.of(source()).start().awaitValues("a", "b").stop(savepoints);
    }

    @Test
    void topicRecreatedWhileStoppedFailsBeforeAnythingIsEmittedOrFollowsTheOption() throws Exception {
        String savepoint = savepointAfterReadingAB();
        recreate(1, "x", "y", "z");

        RunningJob refused = RunningJob.of(source()).from(savepoint).start();
        assertThat(refused.awaitFailure()).contains("was re-created", "offset 1", "from-beginning", "keep-offsets");
        assertThat(refused.values()).containsExactlyInAnyOrder("a", "b");

        RunningJob.of(source().setOnTopicReplaced(OnTopicReplaced.FROM_BEGINNING))
                .from(savepoint)
                .start()
                .awaitValues("a", "b", "x", "y", "z");
        try (CapturedLog log = new CapturedLog()) {
            RunningJob.of(source().setOnTopicReplaced(OnTopicReplaced.KEEP_OFFSETS))
                    .from(savepoint)
                    .start()
                    .awaitValues("a", "b", "z");
            assertThat(log.linesContaining("Dropped the offsets of partition 1 of"))
                    .hasSize(1);
        }
    }

    @Test
    void exactCopyIsReadOnAndShiftedCopyIsCaught() throws Exception {
        String savepoint = savepointAfterReadingAB();
        recreate(2, "a", "b", "c");
        RunningJob.of(source())
                .from(savepoint)
                .start()
                .awaitValues("a", "b", "c")
                .stop(savepoints);

        recreate(2, "b", "c", "d");
        assertThat(RunningJob.of(source()).from(savepoint).start().awaitFailure())
                .contains("holds another record");
    }

    @Test
    void topicRecreatedWhileRunningIsNoticedEvenWithDiscoveryOff() throws Exception {
        write("a", "b");
        KafkaSourceBuilder<String> source =
                source().setDiscoveryInterval(Duration.ZERO).setOnMissingTopic(OnMissingTopic.WAIT);
        RunningJob verifying = RunningJob.of(source).start();
        RunningJob startingOver = RunningJob.of(source.setOnTopicReplaced(OnTopicReplaced.FROM_BEGINNING))
                .start();
        List.of(verifying, startingOver).forEach(job -> job.awaitValues("a", "b"));
        recreate(2, "x", "y", "z");

        assertThat(verifying.awaitFailure()).contains("was re-created", "scan.on-topic-replaced");
        assertThat(verifying.values()).containsExactlyInAnyOrder("a", "b");
        startingOver.awaitValues("a", "b", "x", "y", "z");
    }

    @Test
    void deletedTopicStaysDeletedThoughTheBrokerCreatesTopicsOnDemand() throws Exception {
        String broker =
                Topics.result(kafka.admin().describeCluster().controller()).idString();
        ConfigResource resource = new ConfigResource(ConfigResource.Type.BROKER, broker);
        assertThat(Topics.result(
                                kafka.admin().describeConfigs(List.of(resource)).all())
                        .get(resource)
                        .get("auto.create.topics.enable")
                        .value())
                .isEqualTo("true");
        write("a");
        try (CapturedLog log = new CapturedLog()) {
            RunningJob listed = RunningJob.of(source()).start();
            RunningJob waiting = RunningJob.of(source().setOnMissingTopic(OnMissingTopic.WAIT))
                    .start();
            RunningJob matching = RunningJob.of(byPattern()).start();
            List.of(listed, waiting, matching).forEach(job -> job.awaitValues("a"));
            kafka.deleteTopic(topic);

            assertThat(listed.awaitFailure()).contains("'" + topic + "' no longer exists", "scan.on-missing-topic");
            waiting.await(
                    "two warnings",
                    () -> log.linesContaining("'" + topic + "' was deleted").size() == 2);
            List.of(waiting, matching).forEach(job -> job.awaitValues("a"));
        }
        assertThat(Topics.result(kafka.admin().listTopics().names())).doesNotContain(topic);
    }

    @Test
    void topicUnderAPatternDeletedWithUnreadRecordsIsALoss() throws Exception {
        kafka.produce(topic, 0, Collections.nCopies(1000, "v"));
        RunningJob slow = RunningJob.of(byPattern().setRateLimit(10)).start();
        slow.await("a record", () -> !slow.values().isEmpty());
        String savepoint = slow.stop(savepoints);
        kafka.deleteTopic(topic);

        assertThat(RunningJob.of(byPattern()).from(savepoint).start().awaitFailure())
                .contains("was deleted before all its records were read", "scan.on-data-loss");
        try (CapturedLog log = new CapturedLog()) {
            RunningJob job = RunningJob.of(byPattern().setOnDataLoss(OnDataLoss.CONTINUE))
                    .from(savepoint)
                    .start();
            job.await(
                    "the warning",
                    () -> !log.linesContaining("offsets are kept in case it returns")
                            .isEmpty());
            job.awaitCheckpoint();
        }
    }

    private static MiniCluster startCluster(String scheduler) throws Exception {
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(Map.of(
                        "rest.bind-address",
                        "127.0.0.1",
                        "jobmanager.bind-host",
                        "127.0.0.1",
                        "jobmanager.scheduler",
                        scheduler)))
                .setNumSlotsPerTaskManager(2)
                .withRandomPorts()
                .build());
        cluster.start();
        return cluster;
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "adaptive"})
    void recordsReadSinceTheCheckpointAreALossIfTheJobGoesBackAfterTheirTopicWasDeleted(String scheduler)
            throws Exception {
        write("a");
        RunningJob first = RunningJob.of(byPattern()).start().awaitValues("a");
        String savepoint = first.stop(savepoints);
        write("b");
        try (CapturedLog log = new CapturedLog();
                MiniCluster own = startCluster(scheduler)) {
            RunningJob job = RunningJob.of(byPattern())
                    .on(own)
                    .from(savepoint)
                    .restarting()
                    .with("restart-strategy.fixed-delay.attempts", "2")
                    .with("execution.checkpointing.interval", "1 h")
                    .with("execution.checkpointing.min-pause", "1 h")
                    .start();
            job.await("the second record", () -> job.values().contains("b"));
            kafka.deleteTopic(topic);
            job.await(
                    "the warning",
                    () -> !log.linesContaining("'" + topic + "' was deleted").isEmpty());
            job.cueCoordinatorFailure();
            assertThat(job.awaitFailure()).contains("was at offset 1, with 1 to go");
        }
    }
}
