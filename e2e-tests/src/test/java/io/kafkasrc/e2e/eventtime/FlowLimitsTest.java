package io.kafkasrc.e2e.eventtime;

import static io.kafkasrc.e2e.eventtime.WatchedJob.source;
import static io.kafkasrc.e2e.eventtime.WatchedJob.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestFlink.class)
class FlowLimitsTest {
    private final TestKafka kafka = TestKafka.shared();

    @Test
    void rateLimitIsForTheWholeSourceHoweverUnevenTheLoad() throws Exception {
        String topic = kafka.newTopic("rate", 4);
        write(topic, 0, 2000, 1, i -> i);
        write(topic, 1, 500, 1, i -> i);
        WatchedJob job = new WatchedJob()
                .start(
                        5,
                        source(topic).setRateLimit(1000).setBounded(OffsetsInitializer.latest()),
                        WatermarkStrategy.noWatermarks());
        job.client.getJobExecutionResult().get(40, TimeUnit.SECONDS);
        List<WatchedJob.Arrival> arrivals = List.copyOf(job.arrivals);
        assertThat(arrivals).hasSize(2500);
        // A limit for each reader would take 2 s, and an even share of it 10 s.
        assertThat(Duration.ofNanos(arrivals.get(2499).nanos() - arrivals.get(0).nanos()))
                .isBetween(Duration.ofMillis(2200), Duration.ofSeconds(7));
    }

    @Test
    void triggerCountBoundsWhatLiesBehindTheLastCheckpoint() throws Exception {
        String topic = kafka.newTopic("trigger", 2);
        StreamExecutionEnvironment env = TestFlink.env(2);
        env.enableCheckpointing(Duration.ofDays(10).toMillis());
        WatchedJob job = new WatchedJob()
                .start(env, source(topic).setCheckpointTriggerCount(1000), WatermarkStrategy.noWatermarks());
        for (int round = 1; round <= 10; round++) {
            write(topic, round % 2, 400, 1, i -> i);
            int total = 400 * round;
            job.awaitCount(total);
            job.awaitValue(
                    "a recent checkpoint",
                    () -> total - job.checkpoints.stream().reduce(0, Math::max) <= 1125,
                    true);
        }
        assertThat(job.checkpoints).hasSizeBetween(3, 4).allMatch(records -> records >= 1000);
    }
}
