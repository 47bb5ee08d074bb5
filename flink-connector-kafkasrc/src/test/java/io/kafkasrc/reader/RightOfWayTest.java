package io.kafkasrc.reader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.util.clock.ManualClock;
import org.junit.jupiter.api.Test;

class RightOfWayTest {
    private final RightOfWay rightOfWay = new RightOfWay();
    private long bytesWorkedOn = 1 << 20;

    @Test
    void readerWithoutCheckpointsNeverGivesWay() {
        assertThat(givesWayAt(-100, 100)).isEmpty();
    }

    @Test
    void oneCheckpointForetellsNoOther() {
        checkpointsAt(500);

        assertThat(givesWayAt(500, 2_000)).isEmpty();
    }

    @Test
    void readerGivesWayAfterCheckpointAndAroundTheNextThatIsDue() {
        checkpointsAt(-1_000, 0);

        assertThat(givesWayAt(0, 500)).hasSize(10).startsWith(0L).endsWith(9L);
        assertThat(givesWayAt(500, 5_000)).hasSize(19).startsWith(991L).endsWith(1_009L);
    }

    @Test
    void frequentCheckpointsLeaveTheReaderHalfOfItsTime() {
        checkpointsAt(0, 12);

        assertThat(givesWayAt(12, 24)).containsExactly(12L, 13L, 14L, 22L, 23L);
    }

    @Test
    void readerThatKeepsUpNeverGivesWay() {
        checkpointsAt(-1_000, 0);
        bytesWorkedOn = 10_000;

        assertThat(givesWayAt(0, 2_000)).isEmpty();
    }

    private void checkpointsAt(long... millis) {
        LongStream.of(millis).map(MILLISECONDS::toNanos).forEach(rightOfWay::checkpoint);
    }

    private List<Long> givesWayAt(long fromMillis, long untilMillis) {
        return LongStream.range(fromMillis, untilMillis)
                .filter(millis -> rightOfWay.isWithOthers(new ManualClock(MILLISECONDS.toNanos(millis)), bytesWorkedOn))
                .boxed()
                .toList();
    }
}
