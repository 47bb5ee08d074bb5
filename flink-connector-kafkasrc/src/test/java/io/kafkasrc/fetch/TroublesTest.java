package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.apache.flink.util.clock.ManualClock;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;

class TroublesTest {
    private final ManualClock clock = new ManualClock();
    private final Troubles troubles = new Troubles(new FetchStats(), clock);

    private void refuseFor(int seconds) {
        for (int i = 0; i < seconds; i++) {
            troubles.failed(new Node(-1, "bootstrap", 9092), new SaslAuthenticationException("wrong password"));
            clock.advanceTime(Duration.ofSeconds(1));
        }
    }

    @Test
    void refusalThatLastsFiveMinutesFails() {
        refuseFor(300);
        assertThatThrownBy(() -> refuseFor(1)).hasMessageContaining("retried for 5 minutes");
    }

    @Test
    void addressThatWasNotNeededSinceAnEarlierRefusalGetsTheWholePatienceAgain() {
        refuseFor(3);
        clock.advanceTime(Duration.ofDays(1));
        assertThatCode(() -> refuseFor(300)).doesNotThrowAnyException();
    }
}
