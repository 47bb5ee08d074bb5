package io.kafkasrc.reader;

import java.util.concurrent.TimeUnit;
import org.apache.flink.util.clock.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Says when a reader's busy threads should offer their cores to others: just before a checkpoint is due, and just after.
 *
 * <p>A checkpoint passes through a dozen of Flink's threads. Where every core is busy, each of them waits for somebody's
 * time slice to end, which adds half to the duration in the {@code checkpoints} workload. Offering the core all the
 * time would cost a twentieth of the throughput, and nearly all of it beside a thread that keeps what it is given.
 *
 * <p>Times are relative nanoseconds.
 */
final class RightOfWay {
    private static final long LONGEST_REACH = TimeUnit.MILLISECONDS.toNanos(10);

    /** However often checkpoints come, half of the time between them is the reader's own. */
    private static final int REACH_FRACTION = 4;

    /** A thread with less to work on is keeping up and about to sleep, so yielding would only delay its records. */
    private static final int BUSY_BYTES = 64 << 10;

    private volatile @Nullable Checkpoint last;

    private record Checkpoint(long at, long interval, long reach) {}

    /** The reader took its snapshot. The next is expected after as long as this one took to come. */
    void checkpoint(long now) {
        Checkpoint before = last;
        long interval = before == null ? 0 : now - before.at();
        last = new Checkpoint(now, interval, Math.min(LONGEST_REACH, interval / REACH_FRACTION));
    }

    /** Any thread: whether others go first now, after it has worked on so many bytes in one go. */
    boolean isWithOthers(Clock clock, long bytesWorkedOn) {
        Checkpoint checkpoint = last;
        if (checkpoint == null || bytesWorkedOn < BUSY_BYTES) {
            return false;
        }
        long since = clock.relativeTimeNanos() - checkpoint.at();
        return since < checkpoint.reach() || Math.abs(since - checkpoint.interval()) < checkpoint.reach();
    }
}
