package io.kafkasrc.benchmark.trial;

import java.time.Duration;

/** The time since its creation. */
public final class Stopwatch {
    private final long start = System.nanoTime();

    public double millis() {
        return nanos() / 1e6;
    }

    long nanos() {
        return System.nanoTime() - start;
    }

    boolean hasReached(Duration time) {
        return nanos() >= time.toNanos();
    }
}
