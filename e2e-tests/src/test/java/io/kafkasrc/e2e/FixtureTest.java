package io.kafkasrc.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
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

        assertThat(TestFlink.env(2).fromSequence(1, 3).executeAndCollect(10)).containsExactlyInAnyOrder(1L, 2L, 3L);
        assertThat(TestFlink.batchTables(1)
                        .executeSql("SELECT 7")
                        .collect()
                        .next()
                        .getField(0))
                .isEqualTo(7);
        assertThat(TestFlink.cluster().listJobs().get()).hasSize(before + 2);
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
