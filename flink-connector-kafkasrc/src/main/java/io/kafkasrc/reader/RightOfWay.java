package io.kafkasrc.reader;

import java.util.concurrent.TimeUnit;

/**
 * Says when a busy task thread should offer its core to other threads: just before a checkpoint is due, and just after.
 *
 * <p>A checkpoint passes through a dozen of Flink's threads. Where every core is busy, each of them waits for somebody's
 * time slice to end, which nearly doubles the duration in the {@code checkpoints} workload. Offering the core all the
 * time would cost a twentieth of the throughput, and nearly all of it beside a thread that keeps what it is given.
 *
 * <p>Times are relative nanoseconds.
 */
final class RightOfWay {
    private static final long LONGEST_REACH = TimeUnit.MILLISECONDS.toNanos(10);

    /** However often checkpoints come, half of the time between them is the reader's own. */
    private static final int REACH_FRACTION = 4;

    private boolean started;
    private long checkpointAt;
    private long interval;
    private long reach;

    /** The reader took its snapshot. The next is expected after as long as this one took to come. */
    void checkpoint(long now) {
        interval = started ? now - checkpointAt : 0;
        reach = Math.min(LONGEST_REACH, interval / REACH_FRACTION);
        checkpointAt = now;
        started = true;
    }

    /** Whether other threads go first now. */
    boolean isWithOthers(long now) {
        long since = now - checkpointAt;
        return started && (since < reach || Math.abs(since - interval) < reach);
    }
}
