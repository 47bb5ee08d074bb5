package io.kafkasrc.wire;

import org.jspecify.annotations.Nullable;

/** Where a {@link Transport} gets the memory that large answers are read into. */
public interface ReceiveBuffers {
    /** For a transport that fetches no records. */
    ReceiveBuffers UNPOOLED = new ReceiveBuffers() {
        @Override
        public byte[] allocate(int size) {
            return new byte[size];
        }

        @Override
        public void release(byte[] array) {}
    };

    /** An array of at least {@code size} bytes, or null to have the request fail with a {@link NoRoomException}. */
    byte @Nullable [] allocate(int size);

    /** The transport is done with {@code array}, which may or may not have come from {@link #allocate}. */
    void release(byte[] array);
}
