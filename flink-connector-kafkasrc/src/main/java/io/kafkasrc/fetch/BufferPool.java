package io.kafkasrc.fetch;

import io.kafkasrc.wire.ReceiveBuffers;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reuses arrays, and counts the bytes in use against a budget. It does not enforce the budget: that is
 * {@link Budget}'s job. Only the I/O thread takes arrays out; any thread gives them back.
 */
final class BufferPool implements ReceiveBuffers {
    /** Smaller arrays are cheaper to allocate than to track. */
    private static final int MIN_POOLED_BYTES = 4096;

    /** Overwrites each array that is given back, so that tests can prove that nothing emitted still points into one. */
    static final boolean POISON = Boolean.getBoolean("kafkasrc.poison-buffers");

    private final long budget;
    private final Runnable onRelease;
    private final IdentityHashMap<byte[], Buffer> receiving = new IdentityHashMap<>();
    private final NavigableMap<Integer, Deque<byte[]>> freeBySize = new TreeMap<>();
    private IntPredicate receivable = size -> true;
    private long free;
    private volatile long used;

    BufferPool(long budget, Runnable onRelease) {
        this.budget = budget;
        this.onRelease = onRelease;
    }

    long budget() {
        return budget;
    }

    long used() {
        return used;
    }

    /** What taking a buffer of {@code size} bytes adds to {@link #used}. */
    long footprint(int size) {
        long rounded = Long.highestOneBit(size - 1) << 1;
        return size < MIN_POOLED_BYTES || rounded > budget / 2 || rounded > Integer.MAX_VALUE ? size : rounded;
    }

    /** A buffer of at least {@code size} bytes, for the caller to release. */
    synchronized Buffer take(int size) {
        int capacity = (int) footprint(size);
        Deque<byte[]> alike = freeBySize.get(capacity);
        if (alike != null && !alike.isEmpty()) {
            free -= capacity;
            return adopt(alike.pop());
        }
        makeRoom(capacity);
        return adopt(new byte[capacity]);
    }

    /** Counts {@code bytes} more for as long as {@code buffer} is in use. */
    synchronized void charge(Buffer buffer, long bytes) {
        makeRoom(bytes);
        buffer.overhead += bytes;
        used = used + bytes;
    }

    /** Arrays that wait to be reused count against the budget too. */
    private void makeRoom(long bytes) {
        for (Deque<byte[]> arrays : freeBySize.values()) {
            while (used + free + bytes > budget && !arrays.isEmpty()) {
                free -= arrays.pop().length;
            }
        }
    }

    /** A share in the buffer that an answer was read into, for the caller to release. */
    synchronized Buffer share(byte[] received) {
        Buffer pooled = receiving.get(received);
        return pooled != null ? pooled.share() : adopt(received);
    }

    private synchronized Buffer adopt(byte[] array) {
        used = used + array.length;
        return new Buffer(array, this::giveBack);
    }

    private void giveBack(Buffer buffer) {
        if (POISON) {
            Arrays.fill(buffer.array, (byte) 0xdb);
        }
        int size = buffer.array.length;
        synchronized (this) {
            used = used - size - buffer.overhead;
            if (size >= MIN_POOLED_BYTES && Integer.bitCount(size) == 1 && used + free + size <= budget) {
                freeBySize.computeIfAbsent(size, unused -> new ArrayDeque<>()).push(buffer.array);
                free += size;
            }
        }
        onRelease.run();
    }

    /** The part of {@link #used} that answers are still being read into, counting at most {@code mostEach} for one. */
    synchronized long receivingBytes(int mostEach) {
        long bytes = 0;
        for (byte[] array : receiving.keySet()) {
            bytes += Math.min(array.length, mostEach);
        }
        return bytes;
    }

    /** From now on, refuses answers of any size that {@code sizes} does not accept at that moment. */
    synchronized void receiveOnly(IntPredicate sizes) {
        receivable = sizes;
    }

    @Override
    public synchronized byte @Nullable [] allocate(int size) {
        if (!receivable.test(size)) {
            return null;
        }
        Buffer buffer = take(size);
        receiving.put(buffer.array, buffer);
        return buffer.array;
    }

    @Override
    public synchronized void release(byte[] array) {
        Buffer buffer = receiving.remove(array);
        if (buffer != null) {
            buffer.release();
        }
    }
}
