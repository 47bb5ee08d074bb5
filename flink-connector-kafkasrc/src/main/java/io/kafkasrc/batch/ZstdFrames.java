package io.kafkasrc.batch;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;

/** Decompresses zstd in one call. A stream would set up a native window of megabytes for each batch. */
final class ZstdFrames {
    private ZstdFrames() {}

    /** Appends the contents of a range of {@code data} to {@code out}; false if they do not fit its limit. */
    static boolean decompress(byte[] data, int start, int end, PlainBatch out) {
        // Producers do not declare the size, so the room is doubled until it is enough.
        do {
            try {
                out.size += (int) Zstd.decompressByteArray(out.array, out.size, out.room(), data, start, end - start);
                return true;
            } catch (ZstdException e) {
                if (e.getErrorCode() != Zstd.errDstSizeTooSmall()) {
                    throw e;
                }
            }
        } while (out.reserve(out.room() + 1L));
        return false;
    }
}
