package io.kafkasrc.reader;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.Position;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs on the oldest Flink that is served; the end-to-end tests cover the same ground on a current one. */
class IdlenessTest {
    private static final WatermarkStrategy<Long> ASCENDING = WatermarkStrategy.forMonotonousTimestamps();
    private static final Duration NO_TIMEOUT = null;

    private final StringWriter log = new StringWriter();
    private final Appender appender = WriterAppender.createAppender(null, null, log, "captured", false, true);
    private final Logger logger = (Logger) LogManager.getLogger(EventTimeWatch.class);

    @BeforeEach
    void captureLog() {
        appender.start();
        logger.addAppender(appender);
        logger.setAdditive(false);
        logger.setLevel(Level.WARN);
    }

    @AfterEach
    void releaseLog() {
        logger.removeAppender(appender);
    }

    @Test
    void partitionThatNeverHadARecordHoldsTheWatermarkUntilTheTimeout() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, ofSeconds(5));
        rig.assign(0, 1);
        for (int second = 1; second <= 5; second++) {
            assertThat(rig.watermark).isEqualTo(Long.MIN_VALUE);
            rig.write(0, second + 1);
            rig.pass(ofSeconds(1));
        }
        assertThat(rig.watermark).isEqualTo(49);
        assertThat(rig.idle).isFalse();
        assertThat(rig.metric("KafkaSourceReader.idlePartitions")).isOne();
    }

    @Test
    void withoutATimeoutOneWarningNamesTheSilentPartitionAndTheOption() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, NO_TIMEOUT);
        rig.assign(0, 1);
        for (int round = 1; round <= 10; round++) {
            assertThat(log.toString().lines()).hasSize(round <= 2 ? 0 : 1);
            rig.write(0, round);
            rig.pass(ofSeconds(20));
        }
        assertThat(log.toString())
                .contains("clicks-1", "'scan.partition-idle-timeout'")
                .doesNotContain("clicks-0");
        assertThat(rig.watermark).isEqualTo(Long.MIN_VALUE);
        assertThat(rig.metric("KafkaSourceReader.watermarkHolderPartition")).isOne();
    }

    @Test
    void silenceIsNoCauseForAWarningWhereItHoldsNothingBack() throws Exception {
        for (var strategy : List.of(WatermarkStrategy.<Long>noWatermarks(), ASCENDING.withIdleness(ofSeconds(1)))) {
            RiggedReader rig = new RiggedReader(strategy, NO_TIMEOUT);
            rig.assign(0);
            rig.pass(ofSeconds(40));
        }
        assertThat(log.toString()).isEmpty();
    }

    @Test
    void watermarkEndsAtTheFurthestPartitionWhicheverGoesIdleFirst() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, ofSeconds(2));
        rig.assign(0, 1);
        rig.write(0, 101);
        rig.pass(ofSeconds(1));
        rig.write(1, 11);
        rig.pass(ofMillis(1500));
        assertThat(rig.watermark).isEqualTo(99);

        rig.pass(ofSeconds(1));
        assertThat(rig.watermark).isEqualTo(999);
        assertThat(rig.idle).isTrue();
    }

    @Test
    void timeoutShorterThanTheWatermarkIntervalLosesNoWatermark() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, ofMillis(1));
        rig.assign(0);
        rig.write(0, 11);
        rig.pass(ofMillis(100));
        assertThat(rig.idle).isTrue();
        assertThat(rig.watermark).isEqualTo(99);
    }

    @Test
    void idlePartitionHoldsEventTimeAgainWhileItHasNoLeader() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, ofSeconds(1));
        rig.assign(0);
        rig.pass(ofSeconds(2));
        assertThat(rig.idle).isTrue();

        rig.topic.log(0).leaderless = true;
        rig.pass(ofSeconds(10));
        assertThat(rig.idle).isFalse();

        rig.topic.log(0).leaderless = false;
        rig.pass(ofSeconds(2));
        assertThat(rig.idle).isTrue();
    }

    @Test
    void idlePartitionThatGetsRecordsWhileNothingIsFetchedWakesUp() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, ofSeconds(1));
        rig.assign(0);
        rig.pass(ofSeconds(2));
        rig.fetching = false;
        rig.write(0, 7);
        rig.pass(ofSeconds(3));
        assertThat(rig.idle).isFalse();
        assertThat(rig.metric("pendingRecords")).isEqualTo(7);
    }

    @Test
    void readerThatGetsAPartitionIsActiveThoughThatIsSilent() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, NO_TIMEOUT);
        assertThat(rig.idle).as("before it knows that it has none").isFalse();
        rig.assign();
        rig.pass(ofSeconds(1));
        assertThat(rig.idle).isTrue();

        rig.assign(0);
        assertThat(rig.idle).isFalse();
        rig.pass(ofSeconds(10));
        assertThat(rig.idle).isFalse();
    }

    @Test
    void withIdlenessGoesOnWorkingAfterTheReaderWasIdle() throws Exception {
        for (Duration timeout : new Duration[] {NO_TIMEOUT, Duration.ofHours(1)}) {
            RiggedReader rig = new RiggedReader(ASCENDING.withIdleness(ofSeconds(2)), timeout);
            rig.assign();
            rig.pass(ofSeconds(5));
            for (int partition = 0; partition < 3; partition++) {
                rig.assign(partition);
                rig.write(partition, partition == 1 ? 5 : 0);
                rig.pass(ofSeconds(1));
                assertThat(rig.idle).isFalse();
                rig.pass(ofSeconds(2));
                assertThat(rig.idle).isTrue();
            }
        }
    }

    @Test
    void pausingAFinishedOrUnknownSplitChangesNothing() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, NO_TIMEOUT);
        rig.add(RiggedReader.split(0, 0, Position.at(0), 2L));
        rig.assign(1);
        rig.write(0, 2);
        rig.reader.pauseOrResumeSplits(List.of("clicks-0", "other-9"), List.of());
        rig.write(1, 4);
        rig.reader.pauseOrResumeSplits(List.of(), List.of("clicks-0", "other-9"));
        rig.pass(ofSeconds(1));
        assertThat(rig.emitted).containsExactly(0L, 1L, 0L, 1L, 2L, 3L);
        assertThat(rig.watermark).isEqualTo(29);
    }

    @Test
    void pausedSplitIsNeverIdleAndGoesOnWhereItStopped() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, ofSeconds(1));
        rig.assign(0);
        rig.write(0, 2);
        rig.reader.pauseOrResumeSplits(List.of("clicks-0"), List.of());
        rig.write(0, 4);
        rig.pass(ofSeconds(5));
        assertThat(rig.idle).isFalse();
        assertThat(rig.emitted).containsExactly(0L, 1L);

        rig.reader.pauseOrResumeSplits(List.of(), List.of("clicks-0"));
        rig.pass(ofMillis(200));
        assertThat(rig.emitted).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void onlyTheNewPartitionsRecordsBehindTheSourceCountAsLate() throws Exception {
        RiggedReader rig = new RiggedReader(ASCENDING, NO_TIMEOUT);
        rig.assign(0);
        rig.reader.handleSourceEvents(new EnumeratorEvent.TimeReached(70));
        rig.assign(1);
        rig.write(0, 10);
        rig.write(1, 10);
        rig.pass(ofSeconds(1));
        assertThat(rig.emitted).hasSize(20);
        assertThat(rig.metric("KafkaSourceReader.lateRecordsOfNewPartitions")).isEqualTo(7);
        assertThat(log.toString()).contains("clicks-1 delivered 7 records");
    }
}
