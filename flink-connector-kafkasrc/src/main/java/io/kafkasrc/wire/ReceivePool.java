package io.kafkasrc.wire;

import java.nio.ByteBuffer;
import org.apache.kafka.common.memory.MemoryPool;

/** Presents {@link ReceiveBuffers} as the pool that Kafka's selector reads into. */
final class ReceivePool implements MemoryPool {
    /** Re-authentication can take a receive and never give it back, so answers as small as its own are not pooled. */
    private static final int MIN_POOLED_BYTES = 4096;

    private final ReceiveBuffers buffers;

    ReceivePool(ReceiveBuffers buffers) {
        this.buffers = buffers;
    }

    @Override
    public ByteBuffer tryAllocate(int size) {
        return size < MIN_POOLED_BYTES
                ? ByteBuffer.allocate(size)
                : ByteBuffer.wrap(buffers.allocate(size), 0, size).slice();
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
