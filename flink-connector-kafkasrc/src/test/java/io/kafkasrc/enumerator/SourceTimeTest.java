package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.state.ReaderEvent.TimeReached;
import org.junit.jupiter.api.Test;

class SourceTimeTest {
    private final SourceTime time = new SourceTime(2);

    private long active(int reader, long timestamp) {
        time.update(reader, new TimeReached(timestamp, false));
        return time.reached();
    }

    private long idle(int reader, long timestamp) {
        time.update(reader, new TimeReached(timestamp, true));
        return time.reached();
    }

    @Test
    void followsTheSlowestReaderOnceAllHaveBegun() {
        assertThat(active(0, 500)).isEqualTo(-1);
        assertThat(active(1, 100)).isEqualTo(100);
        assertThat(active(1, 900)).isEqualTo(500);
    }

    @Test
    void endsAtTheFastestReaderWhenAllAreIdle() {
        idle(0, 500);
        assertThat(active(1, 100)).isEqualTo(100);
        assertThat(idle(1, 100)).isEqualTo(500);
    }

    @Test
    void readerThatWakesUpBehindHoldsNothingBack() {
        idle(1, -1);
        assertThat(active(0, 500)).isEqualTo(500);
        assertThat(active(1, 100)).isEqualTo(500);
        assertThat(active(0, 600)).isEqualTo(600);
    }

    @Test
    void startsOverWithAReader() {
        active(0, 500);
        active(1, 500);
        time.restart(1);
        assertThat(active(0, 600)).isEqualTo(-1);
    }
}
