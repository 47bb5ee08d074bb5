package io.kafkasrc.fetch;

import io.kafkasrc.batch.CorruptBatchException;
import io.kafkasrc.batch.Unpacker;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses delivered slices in the I/O thread's spare time, a little ahead of the reader. The reader never waits for
 * it: a slice that it reaches first, it decompresses itself, so a slow codec gets both threads.
 */
final class UnpackAhead {
    /** Work is done in steps of this many bytes, so that sockets are served in between. */
    private static final int STEP_BYTES = 256 << 10;

    private static final int MAX_SLICE_BYTES = 1 << 20;

    /** A slice this close to the reader would be claimed before it was done. */
    private static final int LEAD = 2;

    private final Deque<Slice> waiting = new ArrayDeque<>();
    private final BufferPool pool;
    private final int maxSliceBytes;
    private final Unpacker unpacker;

    /** Batches share a buffer: going to the pool for each would cost the reader a tenth of its time. */
    private @Nullable Buffer chunk;

    private int chunkUsed;

    UnpackAhead(BufferPool pool) {
        this.pool = pool;
        this.maxSliceBytes = scratchBytes(pool.budget());
        this.unpacker = new Unpacker(maxSliceBytes);
    }

    /** The largest batch that is unpacked ahead, and so the memory that the work takes beside a pool of that budget. */
    static int scratchBytes(long poolBudget) {
        return (int) Math.min(MAX_SLICE_BYTES, poolBudget / 4);
    }

    void add(Slice slice) {
        waiting.add(slice);
    }

    /** Whether there is room for enough work to be worth waking up for. */
    static boolean hasAmpleRoom(BufferPool pool) {
        return pool.used() <= pool.budget() / 2;
    }

    /** Whether there is work, once there is room. */
    boolean isWaiting() {
        return !waiting.isEmpty();
    }

    /** Does one step of work, and returns whether another could follow at once. */
    boolean step() {
        for (int done = 0; done < STEP_BYTES; ) {
            skipClaimed();
            if (waiting.isEmpty() || pool.used() + 2L * maxSliceBytes > pool.budget()) {
                releaseChunk();
                return false;
            }
            done += unpack(waiting.remove());
        }
        return true;
    }

    private void releaseChunk() {
        if (chunk != null) {
            chunk.release();
        }
        chunk = null;
        chunkUsed = 0;
    }

    private void skipClaimed() {
        int toSkip = 0;
        while (!waiting.isEmpty()
                && (waiting.element().isClaimed() || waiting.element().feed().isClosed() || toSkip > 0)) {
            toSkip = waiting.remove().isClaimed() ? LEAD : toSkip - 1;
        }
    }

    private int unpack(Slice slice) {
        int size;
        try {
            size = unpacker.unpack(slice.feed().partition(), slice.fetchedArray(), slice.run());
        } catch (CorruptBatchException e) {
            // The reader meets the same damage when it gets there, after the records that come before it.
            return STEP_BYTES;
        }
        if (size == Unpacker.TOO_LARGE) {
            return STEP_BYTES;
        }
        if (chunk == null || chunk.array.length - chunkUsed < size) {
            releaseChunk();
            chunk = pool.take(Math.max(size, Math.min(STEP_BYTES, maxSliceBytes)));
        }
        System.arraycopy(unpacker.array(), 0, chunk.array, chunkUsed, size);
        slice.offer(chunk.share(), chunkUsed, size);
        chunkUsed += size;
        if (slice.isClaimed()) {
            for (int i = 0; i < LEAD; i++) {
                waiting.poll();
            }
        }
        return size;
    }
}
