package io.kafkasrc.e2e.cli;

import static io.kafkasrc.e2e.cli.CountingJob.produce;
import static io.kafkasrc.e2e.cli.CountingJob.ranges;
import static io.kafkasrc.e2e.cli.CountingJob.savepointAtTen;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Most tests share one savepoint: two partitions, read to offset 10 of 15. */
@ExtendWith(TestFlink.class)
class SetOffsetsTest {
    private static final TestKafka KAFKA = TestKafka.shared();

    @TempDir
    static Path shared;

    private static String topic;
    private static Path savepoint;

    @TempDir
    Path folder;

    @BeforeAll
    static void takeSavepoint() throws Exception {
        topic = KAFKA.newTopic("set-offsets", 2);
        savepoint = savepointAtTen(topic, shared);
    }

    @Test
    void inspectShowsOffsetsLagAndWhatARestoreWouldDo() throws Exception {
        JsonNode source = inspect(savepoint, "--json").exited(0).json().at("/sources/0");

        assertThat(source.get("uid").asText()).isEqualTo(CountingJob.UID);
        assertThat(source.get("format").asText()).isEqualTo("kafkasrc");
        assertThat(source.findValuesAsText("offset")).containsExactly("10", "10");
        assertThat(source.findValuesAsText("lag")).containsExactly("5", "5");
        assertThat(source.get("restore")).isEmpty();
        assertThat(inspect(savepoint, "--topic", topic + "x").exited(3).out())
                .contains("A restore would FAIL", "Dropped the offsets of partitions 0-1", "Did you mean '" + topic);
    }

    @Test
    void rewoundJobRereadsExactlyFromTheTimeAndKeepsItsCounts() throws Exception {
        Cli run = setOffsets(savepoint, "--to-time", CountingJob.timeOf(4), "--partition", 1)
                .exited(0);

        assertThat(run.out()).containsPattern("1 +10 +4 +rereads 6");
        CountingJob job = CountingJob.toEnd(output(), topic);
        assertThat(job.values()).containsExactlyInAnyOrderElementsOf(ranges(0, 10, 15, 1, 4, 15));
        assertThat(job.counts()).isEqualTo(Map.of(0, 15, 1, 21));
    }

    @Test
    void spreadsheetSetsOffsetsWithoutACluster() throws Exception {
        Path csv = Files.writeString(
                folder.resolve("offsets.csv"),
                "\uFEFFOffset;Topic;Partition\r\n13;%s;0\r\n8;%<s;1\r\n;;\r\n".formatted(topic));

        Cli.run("savepoint", "set-offsets", savepoint, output(), "--from-csv", csv)
                .exited(0);

        assertThat(CountingJob.toEnd(output(), topic).values())
                .containsExactlyInAnyOrderElementsOf(ranges(0, 13, 15, 1, 8, 15));
    }

    @Test
    void endsAndGroupCommitsAreLookedUp() throws Exception {
        String group = TestKafka.uniqueName("group");
        KAFKA.commit(group, topic, 0, 3);
        assertThat(setOffsets(savepoint, "--to-group", group).exited(1).err())
                .contains("no commit for " + topic + "-1");
        KAFKA.commit(group, topic, 1, 12);

        assertThat(offsetsAfter("--to-group", group)).containsExactly("3", "12");
        assertThat(offsetsAfter("--to-earliest")).containsExactly("0", "0");
        assertThat(offsetsAfter("--to-latest")).containsExactly("15", "15");
    }

    @Test
    void mistakesAreRefusedAndNothingIsWritten() {
        assertThat(setOffsets(savepoint, "--to-offset", 16).exited(1).err()).contains("reaches from 0 to 15");
        assertThat(setOffsets(savepoint, "--to-latest", "--partition", "1, 2")
                        .exited(1)
                        .err())
                .contains("no partition [2]");
        assertThat(setOffsets(savepoint, "--to-latest", "--topic", topic + "x")
                        .exited(1)
                        .err())
                .contains("Did you mean");
        assertThat(setOffsets(savepoint, "--to-latest", "--source", "other")
                        .exited(1)
                        .err())
                .contains("There are: clicks");
        assertThat(setOffsets(savepoint, "--accept-gap").exited(1).err()).contains("nothing of that kind to repair");
        assertThat(setOffsets(savepoint, "--to-time", "2024-05-01 10:00")
                        .exited(2)
                        .err())
                .contains("with a zone");
        assertThat(setOffsets(savepoint, "--to-time", "1714557600").exited(2).err())
                .contains("if it is seconds");
        setOffsets(savepoint, "--to-latest", "--to-earliest").exited(2);
        assertThat(output()).doesNotExist();
    }

    @Test
    void gapAndThenReplacedTopicAreEachAcceptedOnce() throws Exception {
        String own = KAFKA.newTopic("repair", 2);
        Path saved = savepointAtTen(own, folder);
        KAFKA.deleteRecords(own, 1, 13);

        assertThat(inspect(saved).exited(3).out()).contains("was at offset 10 but now starts at 13");
        assertThat(setOffsets(saved, "--accept-gap").exited(0).out()).containsPattern("1 +10 +13 +skips 3");
        assertThat(CountingJob.toEnd(output(), own).values())
                .containsExactlyInAnyOrderElementsOf(ranges(0, 10, 15, 1, 13, 15));

        KAFKA.deleteTopic(own);
        KAFKA.createTopic(own, 2);
        produce(own, 0, 100, 112);
        produce(own, 1, 100, 111);
        FileUtils.deleteDirectory(output().toFile());
        assertThat(inspect(saved).exited(3).out()).contains("was re-created");
        assertThat(setOffsets(saved, "--to-earliest", "--partition", 0)
                        .exited(1)
                        .err())
                .contains("Set all of its partitions");
        setOffsets(saved, "--keep-offsets").exited(0);
        assertThat(CountingJob.toEnd(output(), own).values()).containsExactlyInAnyOrder("0:110", "0:111", "1:110");

        FileUtils.deleteDirectory(output().toFile());
        setOffsets(saved, "--to-earliest").exited(0);
        assertThat(inspect(output(), "--json").exited(0).json().findValuesAsText("lag"))
                .containsExactly("12", "11");
    }

    @Test
    void retainedCheckpointOfApachesBecomesASavepointThatOutlivesIt() throws Exception {
        Path checkpoints = folder.resolve("checkpoints");
        Configuration configuration = Configuration.fromMap(Map.of(
                "execution.checkpointing.dir", checkpoints.toUri().toString(),
                "execution.checkpointing.interval", "1h",
                "execution.checkpointing.unaligned.enabled", "true",
                "execution.checkpointing.file-merging.enabled", "true",
                "execution.checkpointing.data-inline-threshold", "0",
                "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION"));
        String checkpoint;
        try (CountingJob job = new CountingJob(ConvertTest.apache(topic), configuration)) {
            job.awaitValues(30);
            checkpoint = TestFlink.cluster()
                    .triggerCheckpoint(job.client().getJobID())
                    .get();
        }

        setOffsets(checkpoint, "--to-offset", 12).exited(0);
        FileUtils.deleteDirectory(checkpoints.toFile());

        try (CountingJob job = new CountingJob(ConvertTest.apache(topic), CountingJob.restoring(output()))) {
            job.awaitValues(6);
            assertThat(job.values()).containsExactlyInAnyOrderElementsOf(ranges(0, 12, 15, 1, 12, 15));
            assertThat(job.counts()).isEqualTo(Map.of(0, 18, 1, 18));
        }
    }

    private Path output() {
        return folder.resolve("new savepoint");
    }

    private Cli setOffsets(Object input, Object... options) {
        return Cli.onCluster(KAFKA, List.of("savepoint", "set-offsets", input, output()), options);
    }

    private static Cli inspect(Path input, Object... options) {
        return Cli.onCluster(KAFKA, List.of("savepoint", "inspect", input), options);
    }

    private List<String> offsetsAfter(Object... options) throws IOException {
        setOffsets(savepoint, options).exited(0);
        List<String> offsets = inspect(output(), "--json").json().findValuesAsText("offset");
        FileUtils.deleteDirectory(output().toFile());
        return offsets;
    }
}
