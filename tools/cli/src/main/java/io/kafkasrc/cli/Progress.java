package io.kafkasrc.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;

/** Says how far long work has got, every few seconds. Short work says nothing. */
public final class Progress {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final PrintWriter err;
    private final InstantSource clock;
    private Instant due;

    public Progress(PrintWriter err, InstantSource clock) {
        this.err = err;
        this.clock = clock;
        this.due = clock.instant().plus(INTERVAL);
    }

    /** Prints {@code line} if it is time to. */
    public void update(Supplier<String> line) {
        Instant now = clock.instant();
        if (!now.isBefore(due)) {
            due = now.plus(INTERVAL);
            err.println(line.get());
            err.flush();
        }
    }
}
