package io.kafkasrc.wire;

import java.nio.ByteBuffer;
import org.apache.kafka.common.memory.MemoryPool;
import org.jspecify.annotations.Nullable;

/** Presents {@link ReceiveBuffers} as the pool that Kafka's selector reads into. */
final class ReceivePool implements MemoryPool {
    /** Re-authentication can take a receive and never give it back, so answers as small as its own are not pooled. */
    private static final int MIN_POOLED_BYTES = 4096;

    private final ReceiveBuffers buffers;
    private int largestRefused;

    ReceivePool(ReceiveBuffers buffers) {
        this.buffers = buffers;
    }

    @Override
    public @Nullable ByteBuffer tryAllocate(int size) {
        if (size < MIN_POOLED_BYTES) {
            return ByteBuffer.allocate(size);
        }
        byte[] array = buffers.allocate(size);
        if (array == null) {
            largestRefused = Math.max(largestRefused, size);
            return null;
        }
        return ByteBuffer.wrap(array, 0, size).slice();
    }

    /** The largest size that was refused since the last call, or zero. */
    int takeRefusal() {
        int size = largestRefused;
        largestRefused = 0;
        return size;
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // The array is only an identity here.
    public void release(ByteBuffer buffer) {
        if (buffer.capacity() >= MIN_POOLED_BYTES) {
            buffers.release(buffer.array());
        }
    }

    @Override
    public long size() {
        return Long.MAX_VALUE;
    }

    @Override
    public long availableMemory() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean isOutOfMemory() {
        return false;
    }
}
