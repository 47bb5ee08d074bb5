package io.kafkasrc.benchmark.trial;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * CPU time in nanoseconds.
 *
 * @param process of the whole JVM
 * @param compiler the part of it that the {@link CompilerThreads} used
 */
record CpuTime(long process, long compiler) {
    static final CpuTime NONE = new CpuTime(0, 0);

    private static final OperatingSystemMXBean SYSTEM =
            (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    static CpuTime soFar() {
        return new CpuTime(SYSTEM.getProcessCpuTime(), CompilerThreads.cpuNanos());
    }

    CpuTime plus(CpuTime other) {
        return new CpuTime(process + other.process, compiler + other.compiler);
    }

    CpuTime minus(CpuTime other) {
        return new CpuTime(process - other.process, compiler - other.compiler);
    }

    double compilerShare() {
        return (double) compiler / process;
    }
}
