package io.kafkasrc.fetch;

import io.kafkasrc.batch.RecordCursor;
import io.kafkasrc.batch.Run;
import io.kafkasrc.batch.Unpacker;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A run of fetched batches, which holds on to its buffer until it is released. */
public final class Slice implements Delivery {
    private static final Unpacked CLAIMED = new Unpacked(new Buffer(new byte[0], unused -> {}), 0, 0);

    private final Feed feed;
    private final Buffer fetched;
    private final Run run;
    private final long fetchedAt;

    /** Settles the race for a packed run: the I/O thread sets its result, or the reader claims the work. */
    private final AtomicReference<@Nullable Unpacked> unpacked = new AtomicReference<>();

    private @Nullable Unpacked taken;

    private record Unpacked(Buffer buffer, int start, int size) {}

    Slice(Feed feed, Buffer fetched, Run run, long fetchedAt) {
        this.feed = feed;
        this.fetched = fetched;
        this.run = run;
        this.fetchedAt = fetchedAt;
    }

    /** A slice over memory that no pool owns. */
    public static Slice of(Feed feed, byte[] data, Run run, long fetchedAt) {
        return new Slice(feed, new Buffer(data, unused -> {}), run, fetchedAt);
    }

    public Feed feed() {
        return feed;
    }

    public Run run() {
        return run;
    }

    /** When it arrived, in milliseconds since the epoch. */
    public long fetchedAt() {
        return fetchedAt;
    }

    /** Puts {@code cursor} before the first record, and returns the uncompressed size. Call it at most once. */
    public int open(RecordCursor cursor, Unpacker unpacker) {
        if (!run.packed()) {
            cursor.reset(feed.partition(), fetched.array, run);
            return run.size();
        }
        claim();
        int size = taken != null ? taken.size() : unpacker.unpack(feed.partition(), fetched.array, run);
        byte[] data = taken != null ? taken.buffer().array : unpacker.array();
        int start = taken != null ? taken.start() : 0;
        cursor.reset(feed.partition(), data, start, start + size, run.fromOffset(), run.nextOffset());
        return size;
    }

    /** Gives the memory back. Call it exactly once, opened or not. */
    public void release() {
        if (run.packed()) {
            claim();
        }
        if (taken != null) {
            taken.buffer().release();
        }
        fetched.release();
    }

    private void claim() {
        if (!isClaimed()) {
            taken = unpacked.getAndSet(CLAIMED);
        }
    }

    /** Whether the reader has got to this packed slice. */
    @SuppressWarnings("ReferenceEquality")
    boolean isClaimed() {
        return unpacked.get() == CLAIMED;
    }

    /** The fetched bytes. Their buffer cannot be reused under the I/O thread, since only that thread reuses buffers. */
    byte[] fetchedArray() {
        return fetched.array;
    }

    /** Offers the unpacked form, which is released at once if the reader got here first. */
    void offer(Buffer buffer, int start, int size) {
        if (!unpacked.compareAndSet(null, new Unpacked(buffer, start, size))) {
            buffer.release();
        }
    }
}
