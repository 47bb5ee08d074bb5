package io.kafkasrc.reader;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.batch.RecordCursor;
import io.kafkasrc.batch.Unpacker;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.fetch.Slice;
import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.Fingerprint;
import org.apache.flink.util.clock.Clock;
import org.jspecify.annotations.Nullable;

/** Emits the records of one slice after another, a burst at a time. This loop is what {@code tools/bench} measures. */
final class SliceReader<T> {
    /** Bursts spread the cost of a poll, but a checkpoint waits for the end of one, so slow records make them short. */
    private static final int MAX_BURST = 256;

    private static final long BURST_NANOS = 200_000;

    private final RecordCursor cursor = new RecordCursor();
    private final Unpacker unpacker = new Unpacker(Unpacker.MAX_BATCH_BYTES);
    private final Emitter<T> emitter;
    private final ReaderMetrics metrics;
    private final Clock clock;
    private @Nullable Slice slice;
    private @Nullable OpenSplit split;
    private int burst = 1;
    private boolean fingerprintIsDue;

    SliceReader(Emitter<T> emitter, ReaderMetrics metrics, Clock clock) {
        this.emitter = emitter;
        this.metrics = metrics;
        this.clock = clock;
    }

    /** The split whose slice is being read, or null if it is time for another. */
    @Nullable
    OpenSplit current() {
        if (slice != null && slice.feed().isClosed()) {
            release();
        }
        return split;
    }

    /** Returns its uncompressed size. */
    int open(Slice next, OpenSplit owner) {
        slice = next;
        split = owner;
        int size = next.open(cursor, unpacker);
        metrics.readBytes(size);
        return size;
    }

    /** The most records that the next {@link #read} should be asked for. */
    int burst() {
        return burst;
    }

    /** Reads up to {@code most} records of the current slice, and returns how many it did. */
    int read(int most) throws Exception {
        Slice reading = requireNonNull(slice);
        OpenSplit owner = requireNonNull(split);
        Feed feed = reading.feed();
        emitter.directTo(requireNonNull(owner.output));
        boolean screening = owner.screensRecords();
        long start = clock.relativeTimeNanos();
        int count = 0;
        boolean more = true;
        // Watermark alignment can pause the split, and so close its feed, from inside emit.
        while (count < most && !feed.isClosed() && (more = cursor.next())) {
            if (!screening || owner.admits(cursor.timestamp())) {
                emitter.emit(cursor);
                count++;
            }
            owner.pass(cursor.offset());
        }
        if (count > 0) {
            owner.emitted(cursor);
            fingerprintIsDue = true;
            metrics.read(count, cursor.timestamp() < 0 ? -1 : reading.fetchedAt() - cursor.timestamp());
            long each = Math.max(1, (clock.relativeTimeNanos() - start) / count);
            burst = (int) Math.max(1, Math.min(Math.min(MAX_BURST, 2L * burst), BURST_NANOS / each));
        }
        if (more && owner.next() < reading.run().nextOffset()) {
            owner.moveTo(owner.next(), cursor.epoch());
        } else {
            owner.moveTo(reading.run().nextOffset(), reading.run().epoch());
            release();
        }
        return count;
    }

    /** Brings the current split's fingerprint up to date. That hashes a record, so it is not done for every burst. */
    void takeFingerprint() {
        if (fingerprintIsDue) {
            fingerprintIsDue = false;
            requireNonNull(split).identify(Fingerprint.of(cursor));
        }
    }

    void release() {
        if (slice != null) {
            takeFingerprint();
            slice.release();
            unpacker.trim();
        }
        slice = null;
        split = null;
    }
}
