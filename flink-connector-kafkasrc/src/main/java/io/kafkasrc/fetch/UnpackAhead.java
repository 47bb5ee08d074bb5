package io.kafkasrc.fetch;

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

    private static final int MAX_CHUNK_BYTES = 1 << 20;

    /** A slice this close to the reader would be claimed before it was done. */
    private static final int LEAD = 2;

    private final Deque<Slice> waiting = new ArrayDeque<>();
    private final BufferPool pool;
    private final int chunkBytes;
    private final Unpacker unpacker;

    /** Batches share a buffer: going to the pool for each would cost the reader a tenth of its time. */
    private @Nullable Buffer chunk;

    private int chunkUsed;

    UnpackAhead(BufferPool pool) {
        this.pool = pool;
        this.chunkBytes = (int) Long.highestOneBit(Math.min(MAX_CHUNK_BYTES, pool.budget() / 4));
        this.unpacker = new Unpacker(chunkBytes);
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
            if (waiting.isEmpty() || (chunk == null && pool.used() + chunkBytes > pool.budget())) {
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
        if (chunk == null) {
            chunk = pool.take(chunkBytes);
        }
        int size = unpacker.tryUnpackInto(slice.fetchedArray(), slice.run(), chunk.array, chunkUsed);
        if (size == Unpacker.NOT_DONE) {
            // The reader does it, or meets its damage after the records that come before.
            releaseChunk();
            return STEP_BYTES;
        }
        slice.offer(chunk.share(), chunkUsed, size);
        chunkUsed += size;
        if (chunk.array.length - chunkUsed < size + size / 2) {
            releaseChunk();
        }
        if (slice.isClaimed()) {
            for (int i = 0; i < LEAD; i++) {
                waiting.poll();
            }
        }
        return size;
    }
}
