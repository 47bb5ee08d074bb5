package io.kafkasrc.reader;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.fetch.LogStatus;
import io.kafkasrc.metrics.SplitGauges;
import io.kafkasrc.state.Fingerprint;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A split in a reader's hands. The task thread changes it; other threads read only its gauges and {@link #split}. */
final class OpenSplit implements SplitGauges {
    private static final long NONE = Long.MIN_VALUE;

    /** As assigned, apart from the topic id. The position is in the fields below. */
    private volatile Split split;

    // Copies, since a sweep over thousands of splits pays for each object that it has to look into.
    private final boolean resolved;
    private final long stop;

    private long next;
    private int epoch;
    private long notBefore;
    private @Nullable Fingerprint lastEmitted;

    private final AtomicLong shownNext = new AtomicLong();
    private volatile long shownOffset = -1;
    private volatile long timestamp = -1;
    private volatile long committed = -1;
    private volatile @Nullable Feed feed;

    /** The latest news of the log that did not come through the current feed. */
    private volatile @Nullable LogStatus earlierStatus;

    /** Restored, and not yet confirmed by the enumerator. */
    boolean held;

    volatile boolean dormant;
    boolean dropped;
    volatile boolean idle;

    /** Not to be fetched until the reader knows why its offset was out of range. */
    boolean underInquiry;

    int fruitlessInquiries;

    /** The end of the log that the enumerator was last told of. */
    long toldEnd;

    /** Its silence was warned of, or needs no warning. */
    boolean silenceNoted;

    /** Until something has been fetched, a start at the log's first record follows that record. */
    boolean followsLogStart;

    /** While a newly discovered partition delivers records older than this, they are counted as late. */
    long lateBefore = NONE;

    long lateRecords;

    /** Where its records go; null while it does not hold event time. */
    volatile @Nullable SourceOutput<?> output;

    OpenSplit(Split split) {
        this.split = split;
        this.resolved = split.isResolved();
        this.stop = split.stop() instanceof Offset.At at ? at.value() : Long.MAX_VALUE;
        this.held = split.origin() == Split.Origin.RESTORED;
        this.followsLogStart = split.origin() == Split.Origin.ASSIGNED_AT_LOG_START;
        Position position = split.position();
        lastEmitted = position.lastEmitted();
        notBefore = position.notBefore() == null ? NONE : position.notBefore();
        moveTo(
                position.next() instanceof Offset.At at ? at.value() : 0,
                position.epoch() == null ? -1 : position.epoch());
    }

    Split split() {
        return split;
    }

    /** The split as a checkpoint or a report has it. */
    Split snapshot() {
        Position now = split.position().next() instanceof Offset.At
                ? new Position(
                        new Offset.At(next),
                        epoch < 0 ? null : epoch,
                        lastEmitted,
                        notBefore == NONE ? null : notBefore,
                        knownEnd())
                : split.position();
        return new Split(
                split.partition(), split.topicId(), split.generation(), now, split.stop(), Split.Origin.RESTORED);
    }

    /** The end of what can be read, as last seen here or before the restore; zero if it never was. */
    long knownEnd() {
        LogStatus status = status();
        return status != null ? status.readableEnd() : split.position().knownEnd();
    }

    long next() {
        return next;
    }

    boolean hasEpoch() {
        return epoch >= 0;
    }

    boolean isResolved() {
        return resolved;
    }

    long stop() {
        return stop;
    }

    /** Whether there is nothing more to wait for from it. */
    boolean isDone() {
        return dropped || (!held && (dormant || (resolved && next >= stop)));
    }

    /** Goes on under {@code topicId}, from the same offset. */
    void relabel(@Nullable UUID topicId) {
        if (!Objects.equals(topicId, split.topicId())) {
            closeFeed();
            split = split.withTopicId(topicId);
            epoch = -1;
            earlierStatus = null;
            toldEnd = 0;
            // A deleted topic takes the group's offsets with it.
            committed = -1;
        }
    }

    /** Whether {@link #admits} has anything to check. */
    boolean screensRecords() {
        return notBefore != NONE || lateBefore != NONE;
    }

    /** Whether a record with this timestamp is to be emitted. */
    boolean admits(long recordTimestamp) {
        if (recordTimestamp < notBefore) {
            return false;
        }
        notBefore = NONE;
        if (recordTimestamp < lateBefore) {
            lateRecords++;
        } else {
            lateBefore = NONE;
        }
        return true;
    }

    /** The record at {@code offset} has been dealt with. This is all that is stored per record. */
    void pass(long offset) {
        next = offset + 1;
    }

    void identify(Fingerprint ofLastEmitted) {
        lastEmitted = ofLastEmitted;
    }

    /** A burst of records ended with {@code last}. */
    void emitted(RecordView last) {
        shownOffset = last.offset();
        timestamp = Math.max(timestamp, last.timestamp());
    }

    /** Sets the position, after a batch of {@code batchEpoch}; that is negative if unknown. */
    void moveTo(long offset, int batchEpoch) {
        next = offset;
        epoch = batchEpoch;
        shownNext.lazySet(offset);
    }

    @Nullable
    Feed feed() {
        return feed;
    }

    Feed openFeed() {
        Feed opened = new Feed(split.partition(), split.topicId(), next, epoch < 0 ? null : epoch, stop());
        feed = opened;
        return opened;
    }

    void closeFeed() {
        Feed closing = feed;
        if (closing != null) {
            closing.close();
            followsLogStart &= closing.status() == null;
            earlierStatus = status();
            feed = null;
        }
    }

    /** The latest news of the log, if there is any. */
    @Nullable
    LogStatus status() {
        Feed current = feed;
        LogStatus fetched = current == null ? null : current.status();
        LogStatus other = earlierStatus;
        return fetched == null || (other != null && other.seenAt() > fetched.seenAt()) ? other : fetched;
    }

    /** Any thread: the end of the log was looked up because no fetch has told of it lately. */
    void lookedUp(LogStatus status) {
        earlierStatus = status;
    }

    /** For how long fetches have confirmed that all there is has been emitted; negative if they do not. */
    long quietMillis() {
        Feed current = feed;
        LogStatus status = current != null && current.isConfirmed() ? current.status() : null;
        return status != null && next >= Math.max(status.highWatermark(), knownEnd()) ? status.quietMillis() : -1;
    }

    /** Whether a broker has told of the log at that relative time or later. */
    boolean hasNewsSince(long time) {
        LogStatus status = status();
        return status != null && status.seenAt() >= time;
    }

    boolean isInDoubt() {
        Feed current = feed;
        return current != null && current.isInDoubt();
    }

    /** Any thread: the group now has this position. */
    void committed(long position) {
        committed = position;
    }

    @Override
    public TopicPartition partition() {
        return split.partition();
    }

    @Override
    public long currentOffset() {
        return shownOffset;
    }

    @Override
    public long committedOffset() {
        return committed;
    }

    @Override
    public long lag() {
        return dormant ? 0 : Math.max(0, Math.min(knownEnd(), stop()) - shownNext.get());
    }

    @Override
    public long timestamp() {
        return timestamp;
    }

    @Override
    public boolean isIdle() {
        return idle;
    }

    @Override
    public boolean holdsEventTime() {
        return output != null;
    }
}
