package io.kafkasrc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void longWorkReportsEveryTwoSecondsAndShortWorkNever() {
        StringWriter err = new StringWriter();
        AtomicLong seconds = new AtomicLong();
        Progress progress = new Progress(new PrintWriter(err), () -> Instant.ofEpochSecond(seconds.get()));

        for (; seconds.get() <= 5; seconds.incrementAndGet()) {
            progress.update(() -> "at " + seconds);
        }

        assertThat(err.toString().lines()).containsExactly("at 2", "at 4");
    }
}
