package io.kafkasrc.batch;

import java.util.Arrays;

/** The array that one batch is decompressed into, and how far it is filled. */
final class PlainBatch {
    private static final int INITIAL_BYTES = 64 << 10;

    private final int maxBytes;
    byte[] array = new byte[0];
    int size;

    PlainBatch(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** A given array, which cannot grow. */
    PlainBatch(byte[] array) {
        this(array.length);
        this.array = array;
    }

    int room() {
        return array.length - size;
    }

    /** Makes room for {@code more} bytes, unless that would pass the limit. */
    boolean reserve(long more) {
        long needed = size + more;
        if (needed > array.length && needed <= maxBytes) {
            array = Arrays.copyOf(array, (int)
                    Math.min(maxBytes, Math.max(needed, Math.max(INITIAL_BYTES, 2L * array.length))));
        }
        return needed <= array.length;
    }
}
