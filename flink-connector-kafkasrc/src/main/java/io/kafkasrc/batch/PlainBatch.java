package io.kafkasrc.batch;

import java.util.Arrays;

/** The reused array that one batch is decompressed into, behind room for its header. */
final class PlainBatch {
    private static final int INITIAL_BYTES = 64 << 10;

    private final int maxBytes;
    byte[] array = new byte[0];
    int size;

    PlainBatch(int maxBytes) {
        this.maxBytes = maxBytes;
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
