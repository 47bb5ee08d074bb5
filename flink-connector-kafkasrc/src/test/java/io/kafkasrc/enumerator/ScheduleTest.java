package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final long ROUND_MILLIS = 40;

    @ParameterizedTest
    @ValueSource(longs = {100, 250, 700, 1_000, 30_000})
    void timeThatRoundsTakeDoesNotLengthenTheInterval(long interval) {
        Schedule schedule = new Schedule(Duration.ofMillis(interval));

        assertThat(rounds(schedule, 3 * interval, true)).containsExactly(0L, interval, 2 * interval, 3 * interval);
    }

    @Test
    void roundThatOutlastsTheIntervalIsFollowedByAPause() {
        Schedule schedule = new Schedule(Duration.ofSeconds(1));
        schedule.begin(0);
        schedule.ended(2_000, true);

        assertThat(schedule.begin(2_500)).isFalse();
        assertThat(schedule.begin(3_000)).isTrue();
    }

    @Test
    void settledSourceWithDiscoveryOffHasOneRound() {
        assertThat(rounds(new Schedule(Duration.ZERO), 3_600_000, true)).containsExactly(0L);
    }

    @Test
    void unsettledRoundIsRepeatedWithBackOffEvenWithDiscoveryOff() {
        assertThat(rounds(new Schedule(Duration.ZERO), 13_000, false))
                .containsExactly(0L, 290L, 830L, 1_870L, 3_910L, 7_950L, 11_990L);
    }

    @Test
    void hurryDuringARoundBringsTheNextAfterAShortPause() {
        Schedule schedule = new Schedule(Duration.ZERO);
        schedule.begin(0);
        schedule.hurry();
        assertThat(schedule.dueMillis()).isEqualTo(Alarm.NEVER);

        schedule.ended(ROUND_MILLIS, true);

        assertThat(schedule.dueMillis()).isEqualTo(ROUND_MILLIS + 500);
    }

    /** The times at which rounds begin. */
    private static List<Long> rounds(Schedule schedule, long until, boolean settled) {
        List<Long> began = new ArrayList<>();
        for (long now = 0; now <= until; now = schedule.dueMillis()) {
            assertThat(schedule.begin(now)).isTrue();
            began.add(now);
            schedule.ended(now + ROUND_MILLIS, settled);
        }
        return began;
    }
}
