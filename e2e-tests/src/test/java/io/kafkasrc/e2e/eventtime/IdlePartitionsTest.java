package io.kafkasrc.e2e.eventtime;

import static io.kafkasrc.e2e.eventtime.WatchedJob.START;
import static io.kafkasrc.e2e.eventtime.WatchedJob.source;
import static io.kafkasrc.e2e.eventtime.WatchedJob.write;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestFlink.class)
class IdlePartitionsTest {
    private static final WatermarkStrategy<Integer> ASCENDING = WatermarkStrategy.forMonotonousTimestamps();

    private final TestKafka kafka = TestKafka.shared();

    @Test
    void onePartitionOnThreeReadersFiresEveryWindow() throws Exception {
        String topic = kafka.newTopic("windows", 1);
        write(topic, 0, 101, 1, i -> 100L * i);
        WatchedJob job = new WatchedJob()
                .start(WatchedJob.read(TestFlink.env(3), source(topic), ASCENDING)
                        .map(partition -> 1)
                        .windowAll(TumblingEventTimeWindows.of(ofSeconds(1)))
                        .reduce(Integer::sum));
        job.awaitCount(10);
        assertThat(job.count(10)).as("windows of ten records").isEqualTo(10);
    }

    @Test
    void backlogBehindASlowOperatorIsNeverIdleHoweverShortTheTimeout() throws Exception {
        String topic = kafka.newTopic("slow", 2);
        write(topic, 0, 3, 20_000, i -> 1000L * i);
        write(topic, 1, 2000, 1000, i -> i);
        WatchedJob job = new WatchedJob()
                .slowedBy(Duration.ofNanos(500_000))
                .start(1, source(topic).setPartitionIdleTimeout(ofMillis(10)), ASCENDING);
        job.awaitCount(2003);
        assertThat(job.arrivals).noneMatch(WatchedJob.Arrival::isLate);
        job.awaitEventTime(2000);
    }

    @Test
    void partitionThatNeverHadARecordIsIdleAfterTheTimeoutAndWakesUp() throws Exception {
        String topic = kafka.newTopic("silent", 3);
        write(topic, 0, 9000);
        WatchedJob job = new WatchedJob().start(1, source(topic).setPartitionIdleTimeout(ofMillis(300)), ASCENDING);
        job.awaitEventTime(9000);
        job.awaitMetric("idlePartitions", 3);

        write(topic, 1, 12_000);
        job.awaitEventTime(12_000);
    }

    @Test
    void openTransactionKeepsAPartitionFromGoingIdle() throws Exception {
        String topic = kafka.newTopic("transaction", 2);
        write(topic, 0, 9000);
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 1, START + 1000, null, new byte[1]))
                    .get();
            WatchedJob job = new WatchedJob().start(1, source(topic).setPartitionIdleTimeout(ofMillis(50)), ASCENDING);
            job.awaitMetric("idlePartitions", 1);
            await().during(ofMillis(500)).until(job::watermarks, List.of(Long.MIN_VALUE)::equals);

            producer.commitTransaction();
            job.awaitEventTime(9000);
            assertThat(job.arrivals).hasSize(2).noneMatch(WatchedJob.Arrival::isLate);
        }
    }

    @Test
    void readerThatGetsAPartitionLeavesIdlenessAndCountsWhatCameLate() throws Exception {
        String topic = kafka.newTopic("growing", 1);
        write(topic, 0, 10_000);
        try (CapturedLog log = new CapturedLog()) {
            WatchedJob job = new WatchedJob().start(2, source(topic).setDiscoveryInterval(ofMillis(100)), ASCENDING);
            job.awaitEventTime(10_000);
            job.awaitValue("source time", () -> job.values("timestampReached"), List.of(START + 10_000));

            kafka.growTopic(topic, 2);
            write(topic, 1, 8000, 9000, 11_000, 20_000);
            job.awaitCount(5);
            job.awaitMetric("currentOutputWatermark", 2 * (START - 1) + 10_000 + 20_000);
            write(topic, 0, 30_000);
            job.awaitEventTime(20_000);

            assertThat(job.arrivals).filteredOn(WatchedJob.Arrival::isLate).hasSize(2);
            job.awaitMetric("lateRecordsOfNewPartitions", 2);
            await().until(() -> !log.linesContaining(topic + "-1 delivered").isEmpty());
        }
    }

    @Test
    void withIdlenessStillIdlesAReaderThatGotAnEmptyPartitionLater() throws Exception {
        String topic = kafka.newTopic("timer", 1);
        write(topic, 0, 1000);
        WatchedJob job = new WatchedJob()
                .start(2, source(topic).setDiscoveryInterval(ofMillis(100)), ASCENDING.withIdleness(ofMillis(300)));
        job.awaitEventTime(1000);
        job.awaitValue("both readers' timers", () -> job.metric("sourceIdleTime") > 2 * 600, true);

        kafka.growTopic(topic, 2);
        job.awaitMetric("partition.1.currentOffset", -1);
        write(topic, 0, 2000);
        job.awaitEventTime(2000);
        write(topic, 1, 3000);
        job.awaitEventTime(3000);
        write(topic, 0, 4000);
        job.awaitEventTime(4000);
    }
}
