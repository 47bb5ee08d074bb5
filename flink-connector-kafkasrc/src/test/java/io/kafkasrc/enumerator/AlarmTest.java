package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.testutils.ManuallyTriggeredScheduledExecutorService;
import org.junit.jupiter.api.Test;

class AlarmTest {
    private final ManuallyTriggeredScheduledExecutorService timer = new ManuallyTriggeredScheduledExecutorService();
    private final Alarm alarm = new Alarm(timer);
    private final List<String> rung = new ArrayList<>();

    @Test
    void anotherTimeReplacesTheOneBefore() {
        alarm.set(5_000, 1_000, () -> rung.add("late"));
        alarm.set(1_500, 1_000, () -> rung.add("soon"));

        assertThat(delays()).containsExactly(500L);
        timer.triggerNonPeriodicScheduledTasks();
        assertThat(rung).containsExactly("soon");
    }

    @Test
    void timeThatHasPassedRingsAtOnce() {
        alarm.set(Long.MIN_VALUE, 1_000, () -> {});

        assertThat(delays()).containsExactly(0L);
    }

    @Test
    void neverTakesTheAlarmBack() {
        alarm.set(5_000, 1_000, () -> {});
        alarm.set(Alarm.NEVER, 1_000, () -> {});

        assertThat(delays()).isEmpty();
    }

    @Test
    void alarmThatRangEarlyCanBeSetForTheSameTime() {
        alarm.set(5_000, 1_000, alarm::rang);
        timer.triggerNonPeriodicScheduledTasks();

        alarm.set(5_000, 4_999, () -> {});

        assertThat(delays()).containsExactly(1L);
    }

    private List<Long> delays() {
        return timer.getActiveNonPeriodicScheduledTask().stream()
                .map(task -> task.getDelay(TimeUnit.MILLISECONDS))
                .toList();
    }
}
