package io.kafkasrc.benchmark.trial;

import io.kafkasrc.benchmark.data.Dataset;
import java.time.Duration;

/** How long trials take, and so how far their figures can be trusted. */
public enum Effort {
    FULL(3, 2_500, 4_000, 2_000, 1),
    QUICK(1, 2_000, 3_000, 1_500, 1),
    /** Shows only that a workload runs and that its checksums agree. */
    SMOKE(1, 0, 0, 30, 50);

    private final int rounds;
    private final int shortestWarmUpMillis;
    private final int longestWarmUpMillis;
    private final int measureMillis;
    private final int dataDivisor;

    Effort(int rounds, int shortestWarmUpMillis, int longestWarmUpMillis, int measureMillis, int dataDivisor) {
        this.rounds = rounds;
        this.shortestWarmUpMillis = shortestWarmUpMillis;
        this.longestWarmUpMillis = longestWarmUpMillis;
        this.measureMillis = measureMillis;
        this.dataDivisor = dataDivisor;
    }

    public int rounds() {
        return rounds;
    }

    public Dataset sized(Dataset dataset) {
        return dataset.shrunk(dataDivisor);
    }

    int warmUpCheckpoints() {
        return this == SMOKE ? 1 : 1_000;
    }

    Duration shortestWarmUp() {
        return Duration.ofMillis(shortestWarmUpMillis);
    }

    Duration longestWarmUp() {
        return Duration.ofMillis(longestWarmUpMillis);
    }

    Duration measure() {
        return Duration.ofMillis(measureMillis);
    }
}
