package io.kafkasrc.benchmark.job;

import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.functions.FilterFunction;

/** Passes every value, but no more than so many a second, and leaves the CPU free meanwhile. */
public final class Throttle<T> implements FilterFunction<T> {
    private static final long serialVersionUID = 1L;
    private static final long STEP_NANOS = 500_000;

    private final long valuesPerStep;
    private long passed;
    private long stepBegan;

    public Throttle(long valuesPerSecond) {
        valuesPerStep = valuesPerSecond * STEP_NANOS / 1_000_000_000;
    }

    @Override
    public boolean filter(T value) {
        if (passed++ % valuesPerStep == 0) {
            LockSupport.parkNanos(passed == 1 ? 0 : stepBegan + STEP_NANOS - System.nanoTime());
            stepBegan = System.nanoTime();
        }
        return true;
    }
}
