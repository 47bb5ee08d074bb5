package io.kafkasrc.wire;

/** Where a {@link Transport} gets the memory that large answers are read into. */
public interface ReceiveBuffers {

    /** An array of at least {@code size} bytes. It never refuses: that would only time the request out. */
    byte[] allocate(int size);

    /** The transport is done with {@code array}, which may or may not have come from {@link #allocate}. */
    void release(byte[] array);
}
