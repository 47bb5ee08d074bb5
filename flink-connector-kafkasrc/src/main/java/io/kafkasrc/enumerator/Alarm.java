package io.kafkasrc.enumerator;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Calls the coordinator thread back at one time. Flink offers only timers that repeat, and each of their ticks wakes two
 * threads, which shows in the CPU use on a silent topic.
 */
final class Alarm {
    static final long NEVER = Long.MAX_VALUE;

    private final ScheduledExecutorService timer;
    private Future<?> pending = CompletableFuture.completedFuture(null);
    private long setFor = NEVER;

    Alarm(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    /** An alarm whose thread starts when it is first set. */
    static Alarm create() {
        // Flink closes an enumerator from another thread, so an alarm can be set just after.
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
                1, new ExecutorThreadFactory("kafkasrc-enumerator-alarm"), new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
        return new Alarm(timer);
    }

    /** Runs {@code action} at that time, on the alarm's thread, in place of whatever was to run at another. */
    void set(long atMillis, long nowMillis, Runnable action) {
        if (atMillis != setFor) {
            pending.cancel(false);
            setFor = atMillis;
            if (atMillis != NEVER) {
                pending = timer.schedule(action, Math.max(nowMillis, atMillis) - nowMillis, TimeUnit.MILLISECONDS);
            }
        }
    }

    /** The action has arrived. It may be a little early by the caller's clock, who can now set the same time again. */
    void rang() {
        setFor = NEVER;
    }

    /** Any thread. */
    void close() {
        timer.shutdownNow();
    }
}
