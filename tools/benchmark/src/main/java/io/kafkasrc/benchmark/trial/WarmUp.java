package io.kafkasrc.benchmark.trial;

import java.time.Duration;

/** Decides when a JVM is warm: once records have flowed for a while and the compiler has gone quiet, or for a longer while. */
final class WarmUp {
    private static final Duration LOOK_BACK = Duration.ofMillis(500);
    private static final double QUIET_SHARE = 0.1;

    private final Effort effort;
    private Duration flowed = Duration.ZERO;
    private Duration flowedAtLastLook = Duration.ZERO;
    private CpuTime cpuAtLastLook = CpuTime.soFar();
    private boolean quiet;

    WarmUp(Effort effort) {
        this.effort = effort;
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
        return flowed.compareTo(quiet ? effort.shortestWarmUp() : effort.longestWarmUp()) >= 0;
    }
}
