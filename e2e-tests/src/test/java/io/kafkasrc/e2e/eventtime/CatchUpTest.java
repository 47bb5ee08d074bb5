package io.kafkasrc.e2e.eventtime;

import static io.kafkasrc.e2e.eventtime.WatchedJob.START;
import static io.kafkasrc.e2e.eventtime.WatchedJob.source;
import static io.kafkasrc.e2e.eventtime.WatchedJob.write;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Order in time within a reader, and Flink's alignment across readers. */
@ExtendWith(TestFlink.class)
class CatchUpTest {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final long YEARS = Duration.ofDays(800).toMillis();
    private static final WatermarkStrategy<Integer> EACH_RECORD = context -> new AfterEachRecord();
    private static final WatermarkStrategy<Integer> ALIGNED =
            EACH_RECORD.withWatermarkAlignment("group", ofSeconds(10), ofMillis(50));

    private final TestKafka kafka = TestKafka.shared();

    private static KafkaSourceBuilder<Integer> smallBuffer(String topic) {
        return source(topic).setBufferMemory(MemorySize.ofMebiBytes(1));
    }

    @Test
    void sameHourOfBacklogIsReadInStepAtTheStartAndAfterARestore(@TempDir Path savepoints) throws Exception {
        String topic = kafka.newTopic("hour", 2);
        Configuration restore = new Configuration();
        for (long from : List.of(0L, HOUR)) {
            write(topic, 0, 3000, 200, i -> from + i * HOUR / 3000);
            write(topic, 1, 12_000, 200, i -> from + i * HOUR / 12_000);
            WatchedJob job = new WatchedJob().start(TestFlink.env(1, restore), smallBuffer(topic), EACH_RECORD);
            job.awaitCount(15_000);
            assertThat(job.arrivals).noneMatch(WatchedJob.Arrival::isLate);
            assertThat(job.arrivals)
                    .allMatch(arrival -> arrival.timestamp() - Math.max(arrival.watermark(), START + from) < HOUR / 6);
            restore.set(
                    StateRecoveryOptions.SAVEPOINT_PATH,
                    job.client
                            .stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                            .get());
        }
    }

    @Test
    void partitionThatIsYearsAheadStillGetsTurns() throws Exception {
        String topic = kafka.newTopic("ahead", 2);
        write(topic, 0, 500, 1000, i -> YEARS + i);
        write(topic, 1, 3000, 1000, i -> i);
        WatchedJob job = new WatchedJob().slowedBy(Duration.ofNanos(700_000)).start(1, smallBuffer(topic), EACH_RECORD);
        job.awaitCount(3500);
        long turnRecords = job.arrivals.stream()
                .dropWhile(arrival -> arrival.timestamp() != START + 500)
                .takeWhile(arrival -> arrival.timestamp() != START + 2999)
                .filter(arrival -> arrival.partition() == 0)
                .count();
        assertThat(turnRecords).as("records amid the other's backlog").isPositive();
    }

    @Test
    void alignmentThatPausesASplitOnItsLastRecordLetsTheReadFinish() throws Exception {
        String topic = kafka.newTopic("finishing", 2);
        Map<TopicPartition, Long> stops = Map.of(new TopicPartition(topic, 0), 2L, new TopicPartition(topic, 1), 101L);
        WatchedJob job = alignedAtZero(topic, source(topic).setUnbounded(OffsetsInitializer.offsets(stops)));
        write(topic, 0, 60_000);
        job.awaitCount(3);
        write(topic, 1, 100, 1, i -> 1000L * (i + 1));
        job.client.getJobExecutionResult().get(40, TimeUnit.SECONDS);
        assertThat(job.arrivals).hasSize(103).noneMatch(WatchedJob.Arrival::isLate);
    }

    @Test
    void pausedSplitWhoseDataFillsTheBufferBlocksNoOtherAndShowsItsLag() throws Exception {
        String topic = kafka.newTopic("paused", 2);
        WatchedJob job = alignedAtZero(topic, smallBuffer(topic)).block();
        write(topic, 0, 3000, 1000, i -> YEARS + i);
        job.awaitValue("a full buffer", () -> job.metric("bufferedBytes") > 200_000, true);
        write(topic, 1, 3000, 1000, i -> 1 + i);
        job.unblock();
        job.awaitCount(3003);
        assertThat(job.count(0)).isEqualTo(2);

        write(topic, 0, 500, 1, i -> YEARS + 3000 + i);
        job.awaitMetric("pendingRecords", 3499);

        write(topic, 1, YEARS);
        job.awaitCount(6503);
        job.awaitMetric("pendingRecords", 0);
        assertThat(job.arrivals).noneMatch(WatchedJob.Arrival::isLate);
    }

    /** A running job that has read one record of each partition, and has been told how far it may go. */
    private static WatchedJob alignedAtZero(String topic, KafkaSourceBuilder<Integer> source) throws Exception {
        write(topic, 0, 0);
        write(topic, 1, 0);
        WatchedJob job = new WatchedJob().start(1, source, ALIGNED);
        job.awaitMetric("watermarkAlignmentDrift", -10_000);
        return job;
    }

    private static final class AfterEachRecord implements WatermarkGenerator<Integer> {
        @Override
        public void onEvent(Integer partition, long timestamp, WatermarkOutput output) {
            output.emitWatermark(new Watermark(timestamp - 1));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }
}
