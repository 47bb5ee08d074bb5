package io.kafkasrc.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;

@ExtendWith(TestFlink.class)
class FixtureTest {
    @Test
    void grownTopicTakesRecordsAtOnce() {
        TestKafka kafka = TestKafka.shared();
        String topic = kafka.newTopic("fixture", 1);
        kafka.produce(topic, 0, "a", "b");
        kafka.growTopic(topic, 2);
        kafka.produce(topic, 1, "c");

        assertThat(kafka.endOffsets(topic))
                .isEqualTo(Map.of(new TopicPartition(topic, 0), 2L, new TopicPartition(topic, 1), 1L));
    }

    @Test
    void jobsRunOnTheSharedCluster() throws Exception {
        int before = TestFlink.cluster().listJobs().get().size();

        assertThat(Collected.all(TestFlink.env(2).fromSequence(1, 3))).containsExactlyInAnyOrder(1L, 2L, 3L);
        assertThat(Collected.all(TestFlink.batchTables(1), "SELECT 7").get(0).getField(0))
                .isEqualTo(7);
        assertThat(TestFlink.cluster().listJobs().get()).hasSize(before + 2);
    }

    /** See {@link Collected}. The first has a JVM of its own, and the second says why it is safe. */
    @Test
    void testsKeepAwayFromFlinksCollectingSink() throws IOException {
        Pattern collecting = Pattern.compile("\\.(executeAndCollect\\(|collectAsync\\(|collect\\(\\))");
        try (Stream<Path> files = Files.walk(Path.of("src/test"))) {
            assertThat(files.filter(file -> file.toString().contains(".java")))
                    .filteredOn(
                            file -> collecting.matcher(contentOf(file.toFile())).find())
                    .map(file -> file.getFileName().toString())
                    .containsExactlyInAnyOrder("CompactSuite.java", "ProgressTest.java");
        }
    }

    @Test
    void linesAreCapturedUntilClosed() {
        CapturedLog log = new CapturedLog();
        LoggerFactory.getLogger(FixtureTest.class).info("fixture {}", 1);
        log.close();
        LoggerFactory.getLogger(FixtureTest.class).info("fixture {}", 2);

        assertThat(log.linesContaining("fixture ")).containsExactly("INFO fixture 1");
    }
}
