package io.kafkasrc.benchmark.trial;

import java.time.Duration;

/** Decides when a JVM is warm: once records have flowed for a while and the compiler has gone quiet, or for a longer while. */
final class WarmUp {
    private static final Duration LOOK_BACK = Duration.ofMillis(500);
    private static final double QUIET_SHARE = 0.1;

    /** The JDK's ciphers use the processor's instructions only once their callers, which run once in 16 KB, are optimised. */
    private static final int TIMES_LONGER_FOR_TLS = 5;

    private final Effort effort;
    private final int timesLonger;
    private Duration flowed = Duration.ZERO;
    private Duration flowedAtLastLook = Duration.ZERO;
    private CpuTime cpuAtLastLook = CpuTime.soFar();
    private boolean quiet;

    WarmUp(Effort effort, boolean tls) {
        this.effort = effort;
        this.timesLonger = tls ? TIMES_LONGER_FOR_TLS : 1;
    }

    /** Notes that records flowed for this long. */
    void add(long nanos) {
        flowed = flowed.plusNanos(nanos);
        Duration sinceLastLook = flowed.minus(flowedAtLastLook);
        if (sinceLastLook.compareTo(LOOK_BACK) >= 0) {
            CpuTime cpu = CpuTime.soFar();
            quiet = cpu.minus(cpuAtLastLook).compilerShare() < QUIET_SHARE;
            cpuAtLastLook = cpu;
            flowedAtLastLook = flowed;
        }
    }

    boolean isOver() {
        Duration needed = quiet ? effort.shortestWarmUp() : effort.longestWarmUp();
        return flowed.compareTo(needed.multipliedBy(timesLonger)) >= 0;
    }
}
