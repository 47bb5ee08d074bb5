package io.kafkasrc.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions, subscriptions and readers change, while a job runs or between its runs. */
@ExtendWith(TestFlink.class)
@SuppressWarnings("deprecation")
class RestoreTest {
    /** Holds up the enumerator's look-ups until a test completes it. */
    private static volatile CompletableFuture<Void> gate;

    private final TestKafka kafka = TestKafka.shared();
    private final String topic = kafka.newTopic("restore", 2);

    @TempDir
    Path savepoints;

    private KafkaSourceBuilder<String> fromLatest() {
        return RunningJob.source(kafka.bootstrapServers()).setStartingOffsets(OffsetsInitializer.latest());
    }

    @Test
    void recordsDeletedAfterASavepointFailTheRestoreOrAreSkippedOnRequest() throws Exception {
        kafka.produce(topic, 0, "old");
        String savepoint = RunningJob.of(fromLatest().setTopics(topic))
                .start()
                .awaitSplits(2)
                .stop(savepoints);
        kafka.produce(topic, 0, "lost", "lost too", "kept", "kept too");
        kafka.deleteRecords(topic, 0, 3);

        assertThat(RunningJob.of(fromLatest().setTopics(topic))
                        .from(savepoint)
                        .start()
                        .awaitFailure())
                .contains(topic + "-0 was at offset 1 but now starts at 3 (2 records)", "scan.on-data-loss");
        RunningJob.of(fromLatest().setTopics(topic).setOnDataLoss(OnDataLoss.CONTINUE))
                .from(savepoint)
                .start()
                .awaitValues("kept", "kept too");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void partitionThatIsQuietUntilAfterTheSavepointLosesNothing(boolean fromGroup) throws Exception {
        String group = TestKafka.uniqueName("group");
        kafka.produce(topic, 1, "old");
        KafkaSourceBuilder<String> source = fromLatest().setTopics(topic).setGroupId(group);
        if (fromGroup) {
            source.setStartingOffsets(OffsetsInitializer.committedOffsets(OffsetResetStrategy.LATEST));
        }
        RunningJob job = RunningJob.of(source).start().awaitSplits(2);
        kafka.produce(topic, 0, "busy");
        String savepoint = job.awaitValues("busy").stop(savepoints);
        kafka.produce(topic, 1, "quiet");
        kafka.commit(group, topic, 1, 2);

        RunningJob.of(source).from(savepoint).start().awaitValues("busy", "quiet");
    }

    @Test
    void partitionsAddedWhileRunningOrStoppedAreReadFromTheirFirstRecord() throws Exception {
        KafkaSourceBuilder<String> source = fromLatest().setTopics(topic).setDiscoveryInterval(Duration.ofSeconds(1));
        RunningJob job = RunningJob.of(source).start().awaitSplits(2);
        kafka.growTopic(topic, 3);
        kafka.produce(topic, 2, "while running");
        String savepoint = job.awaitValues("while running").stop(savepoints);
        kafka.growTopic(topic, 4);
        kafka.produce(topic, 3, "while stopped");

        RunningJob.of(source).from(savepoint).start().awaitValues("while running", "while stopped");
    }

    @Test
    void firstTopicToMatchAPatternIsReadFromItsFirstRecord() throws Exception {
        KafkaSourceBuilder<String> source = fromLatest().setTopicPattern(Pattern.compile(topic + "-.*"));
        try (CapturedLog log = new CapturedLog()) {
            RunningJob job = RunningJob.of(source).start();
            job.await(
                    "the start",
                    () -> !log.linesContaining(topic + "-.* (partitions: 0").isEmpty());
            String savepoint = job.stop(savepoints);
            kafka.produce(kafka.newTopic(topic, 1), 0, "while stopped");
            job = RunningJob.of(source).from(savepoint).start().awaitValues("while stopped");
            kafka.produce(kafka.newTopic(topic, 1), 0, "while running");
            job.awaitValues("while stopped", "while running");
        }
    }

    private record GatedStart() implements OffsetsInitializer {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            passGate();
            return retriever.beginningOffsets(partitions);
        }

        @Override
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.NONE;
        }
    }

    private static void passGate() {
        FunctionUtils.uncheckedSupplier(gate::get).get();
    }

    @Test
    void lookUpThatOutlastsManyDiscoveryIntervalsLeavesOneOwnerForEachPartition() throws Exception {
        kafka.produce(topic, 0, "a");
        kafka.produce(topic, 1, "b");
        gate = new CompletableFuture<>();
        RunningJob job = RunningJob.of(fromLatest().setTopics(topic).setStartingOffsets(new GatedStart()))
                .readers(3)
                .start();
        job.await("the look-up", () -> gate.getNumberOfDependents() > 0);
        job.awaitCheckpoint().awaitCheckpoint().awaitCheckpoint();
        gate.complete(null);

        job.awaitValues("a", "b").awaitCheckpoint().awaitSplits(2).awaitValues("a", "b");
    }

    @Test
    void checkpointBetweenARestoreAndTheHandOutForgetsNoSplit() throws Exception {
        Set<TopicPartition> both = Set.of(new TopicPartition(topic, 0), new TopicPartition(topic, 1));
        KafkaSourceBuilder<String> source = fromLatest().setKafkaSubscriber(admin -> {
            passGate();
            return both;
        });
        gate = CompletableFuture.completedFuture(null);
        String first = RunningJob.of(source).readers(1).start().awaitSplits(2).stop(savepoints);
        kafka.produce(topic, 0, "a");
        kafka.produce(topic, 1, "b");

        gate = new CompletableFuture<>();
        String second = RunningJob.of(source)
                .from(first)
                .readers(3)
                .start()
                .awaitValues()
                .stop(savepoints);
        gate.complete(null);

        RunningJob.of(source).from(second).start().awaitValues("a", "b");
    }

    @Test
    void removedTopicIsNotReadAndAddedTopicStartsAtTheConfiguredPosition() throws Exception {
        String added = kafka.newTopic("added", 1);
        String savepoint = RunningJob.of(fromLatest().setTopics(topic))
                .start()
                .awaitSplits(2)
                .stop(savepoints);
        kafka.produce(topic, 0, "removed");
        kafka.produce(added, 0, "before the restore");

        try (CapturedLog log = new CapturedLog()) {
            RunningJob job = RunningJob.of(fromLatest().setTopics(added))
                    .from(savepoint)
                    .restarting()
                    .start();
            job.await(
                    "the restore", () -> !log.linesContaining("Restored topics").isEmpty());
            kafka.produce(added, 0, "after the restore");
            job.awaitValues("after the restore").failTask(0);
            job.awaitSplits(1).awaitValues("after the restore");
            assertThat(log.linesContaining("Dropped the offsets of partitions 0-1 of '" + topic))
                    .singleElement()
                    .matches(line -> line.startsWith("WARN"));
        }
    }

    @Test
    void sourceWithAnotherUidStartsFresh() throws Exception {
        kafka.produce(topic, 0, "a");
        KafkaSourceBuilder<String> source =
                RunningJob.source(kafka.bootstrapServers()).setTopics(topic);
        String savepoint = RunningJob.of(source).start().awaitValues("a").stop(savepoints);

        RunningJob.of(source)
                .uid("renamed")
                .from(savepoint)
                .with("execution.state-recovery.ignore-unclaimed-state", "true")
                .start()
                .awaitValues("a", "a");
    }

    @Test
    void twoTopicsStayBalancedAndSpreadFromEightReadersToFive() throws Exception {
        kafka.growTopic(topic, 4);
        List<String> topics = List.of(topic, kafka.newTopic("second", 4));
        KafkaSourceBuilder<String> source =
                RunningJob.source(kafka.bootstrapServers()).setTopics(topics);
        List<String> all = new ArrayList<>(markEachPartition(topics, "first"));
        RunningJob job = RunningJob.of(source).readers(8).start().awaitValues(all);
        assertThat(job.valuesByReader().values()).hasSize(8).allMatch(values -> values.size() == 1);

        String savepoint = job.stop(savepoints);
        all.addAll(markEachPartition(topics, "second"));
        job = RunningJob.of(source).from(savepoint).readers(5).start().awaitValues(all);
        List<List<String>> topicsByReader = job.valuesByReader().values().stream()
                .map(values -> values.stream()
                        .filter(value -> value.startsWith("second"))
                        .map(value -> value.split(" ")[1])
                        .toList())
                .toList();
        assertThat(topicsByReader).extracting(List::size).containsExactlyInAnyOrder(2, 2, 2, 1, 1);
        assertThat(topicsByReader).allSatisfy(ofReader -> assertThat(ofReader).doesNotHaveDuplicates());
    }

    @Test
    void coPartitionedTopicsShareReadersAndMustBeOfOneSize() throws Exception {
        List<String> topics = List.of(topic, kafka.newTopic("second", 4));
        KafkaSourceBuilder<String> source =
                RunningJob.source(kafka.bootstrapServers()).setTopics(topics).setAssignment(Assignment.CO_PARTITIONED);
        assertThat(RunningJob.of(source).start().awaitFailure()).contains(topic + "=2", topics.get(1) + "=4");

        kafka.growTopic(topic, 4);
        RunningJob job = RunningJob.of(source).readers(4).start().awaitValues(markEachPartition(topics, "x"));
        job.valuesByReader()
                .forEach((reader, values) -> assertThat(values).allMatch(value -> value.endsWith(" " + reader)));
    }

    private List<String> markEachPartition(List<String> topics, String mark) {
        List<String> values = new ArrayList<>();
        for (String name : topics) {
            for (int partition = 0; partition < 4; partition++) {
                values.add(mark + " " + name + " " + partition);
                kafka.produce(name, partition, values.get(values.size() - 1));
            }
        }
        return values;
    }
}
