package io.kafkasrc.benchmark.trial;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** What the JVM's other threads have used since this was made. The compiler and the collector are not among them. */
final class ThreadMeter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Function<long[], long[]> reading;
    private final Map<Long, Long> before;

    private ThreadMeter(Function<long[], long[]> reading) {
        this.reading = reading;
        before = read();
    }

    static ThreadMeter cpuNanos() {
        return new ThreadMeter(THREADS::getThreadCpuTime);
    }

    static ThreadMeter allocatedBytes() {
        return new ThreadMeter(THREADS::getThreadAllocatedBytes);
    }

    long used() {
        return read().entrySet().stream()
                .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                .sum();
    }

    private Map<Long, Long> read() {
        long[] ids = THREADS.getAllThreadIds();
        long[] values = reading.apply(ids);
        Map<Long, Long> byThread = new HashMap<>();
        for (int i = 0; i < ids.length; i++) {
            if (values[i] >= 0 && ids[i] != Thread.currentThread().getId()) {
                byThread.put(ids[i], values[i]);
            }
        }
        return byThread;
    }
}
