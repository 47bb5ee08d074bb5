package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.state.EnumeratorEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowControlTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long ROUND_TRIP = TimeUnit.MILLISECONDS.toNanos(5);

    private record Request(int reader, long at) {}

    @ParameterizedTest
    @CsvSource({"1, 1", "7, 3", "1000, 1", "1000, 50", "5000000, 1", "5000000, 1000"})
    void busyReadersShareTheWholeRateAndNoMore(long rate, int readers) {
        PermitClock clock = new PermitClock(rate, 0);
        long begin = 3600 * SECOND;
        PriorityQueue<Request> requests = new PriorityQueue<>(Comparator.comparingLong(Request::at));
        for (int reader = 0; reader < readers; reader++) {
            requests.add(new Request(reader, begin));
        }
        long records = 0;
        int events = 0;
        for (Request request = requests.poll(); request != null; request = requests.poll()) {
            EnumeratorEvent.Permit permit = clock.grant(request.reader(), request.at());
            long usedAt = request.at() + permit.delay().toNanos();
            if (usedAt < begin + 100 * SECOND) {
                records += permit.records();
                events++;
                requests.add(new Request(request.reader(), usedAt + ROUND_TRIP));
            }
        }
        assertThat(records).isBetween(99 * rate, 101 * rate);
        assertThat(events).isLessThan(51_000);
    }

    @Test
    void checkpointIsRequestedAtTheCountWithOneRequestInFlight() {
        List<CompletableFuture<Void>> requests = new ArrayList<>();
        CheckpointTrigger trigger = new CheckpointTrigger(100, () -> {
            requests.add(new CompletableFuture<>());
            return requests.get(requests.size() - 1);
        });
        trigger.add(99);
        assertThat(requests).isEmpty();
        trigger.add(1);
        trigger.add(500);
        assertThat(requests).hasSize(1);

        requests.get(0).completeExceptionally(new IllegalStateException("too soon after the last"));
        trigger.add(0);
        assertThat(requests).hasSize(2);

        trigger.reset();
        requests.get(1).complete(null);
        trigger.add(99);
        assertThat(requests).hasSize(2);
    }
}
