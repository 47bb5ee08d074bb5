package io.kafkasrc.e2e.cli;

import static io.kafkasrc.e2e.cli.CountingJob.produce;
import static io.kafkasrc.e2e.cli.CountingJob.ranges;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The savepoint has read records 0 to 9 of two partitions. Other topics of the same broker stand for the copies. */
@ExtendWith(TestFlink.class)
class TranslateTest {
    private static final TestKafka KAFKA = TestKafka.shared();

    @TempDir
    static Path shared;

    private static String topic;
    private static Path savepoint;

    @TempDir
    Path output;

    @BeforeAll
    static void takeSavepoint() throws Exception {
        topic = KAFKA.newTopic("translate", 2);
        savepoint = CountingJob.savepointAtTen(topic, shared);
    }

    @Test
    void copyWithShiftedOffsetsMissesAndRepeatsNothing() throws Exception {
        String copy = shiftedCopy();

        JsonNode report = translate(savepoint, copy).exited(0).json();

        assertThat(report.findValuesAsText("after")).containsExactly("2510", "4");
        assertThat(report.findValuesAsText("effect")).containsOnly("exact");
        CountingJob job = CountingJob.toEnd(output, copy);
        assertThat(job.values()).containsExactlyInAnyOrderElementsOf(ranges(0, 10, 15, 1, 10, 15));
        assertThat(job.counts()).isEqualTo(Map.of(0, 15, 1, 15));
    }

    @Test
    void apachesStateIsTranslatedThroughTheOldCluster() throws Exception {
        Path apaches = shared.resolve("apache");
        Cli.run("savepoint", "convert", "--to", "apache", savepoint, apaches).exited(0);
        String copy = shiftedCopy();

        assertThat(translate(apaches, copy).exited(1).err()).contains("--old-bootstrap-servers");
        assertThat(translate(apaches, copy, "--old-bootstrap-servers", KAFKA.bootstrapServers())
                        .exited(0)
                        .json()
                        .findValuesAsText("after"))
                .containsExactly("2510", "4");
    }

    @Test
    void missingOrDoubledRecordCostsAReplayThatIsStated() throws Exception {
        String copy = KAFKA.newTopic("inexact", 2);
        produce(copy, 0, 0, 9);
        produce(copy, 0, 10, 15);
        produce(copy, 1, 0, 10);
        produce(copy, 1, 8, 15);

        JsonNode report = translate(savepoint, copy).exited(0).json();

        assertThat(report.findValuesAsText("maxReplay")).containsExactly("10", "2");
        assertThat(CountingJob.toEnd(output, copy).values())
                .containsExactlyInAnyOrderElementsOf(ranges(0, 0, 9, 0, 10, 15, 1, 8, 15));
        output = shared.resolve("by-time");
        assertThat(translate(savepoint, copy, "--max-disorder", "2s")
                        .exited(0)
                        .json()
                        .findValuesAsText("after"))
                .containsExactly("7", "10");
    }

    @Test
    void copyThatBeginsTooLateOrIsPartitionedOtherwiseIsRefused() throws Exception {
        String late = KAFKA.newTopic("late", 2);
        produce(late, 0, 0, 15);
        produce(late, 1, 12, 15);

        assertThat(translate(savepoint, late).exited(1).err()).contains(late + "-1", "may lack unread records");
        assertThat(translate(savepoint, KAFKA.newTopic("wider", 3)).exited(1).err())
                .contains("has 3 partitions");
        assertThat(output).isEmptyDirectory();
        assertThat(translate(savepoint, late, "--accept-gap").exited(0).json().get("warnings"))
                .hasSize(1);
    }

    /** Partition 0 begins with more than one round of newer records, and partition 1 lacks its first six. */
    private static String shiftedCopy() {
        String copy = KAFKA.newTopic("shifted", 2);
        produce(copy, 0, 1000, 3500);
        produce(copy, 0, 0, 15);
        produce(copy, 1, 6, 15);
        return copy;
    }

    private Cli translate(Path input, String copy, Object... options) {
        return Cli.onCluster(
                KAFKA,
                List.of("savepoint", "translate", input, output, "--json", "--rename", topic + "=" + copy),
                options);
    }
}
