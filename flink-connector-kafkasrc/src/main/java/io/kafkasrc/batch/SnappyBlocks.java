package io.kafkasrc.batch;

import java.io.IOException;
import java.util.Arrays;
import org.xerial.snappy.Snappy;

/** Decompresses snappy block by block. The library's stream would allocate whatever size the bytes declare. */
final class SnappyBlocks {
    /** Java producers write this, two version numbers, and blocks behind their lengths; others write one bare block. */
    private static final byte[] FRAME_MAGIC = {(byte) 0x82, 'S', 'N', 'A', 'P', 'P', 'Y', 0};

    private static final int FRAME_HEADER_BYTES = 16;

    /** The densest element of the format copies 64 bytes for 3. */
    private static final int MAX_EXPANSION = 22;

    private SnappyBlocks() {}

    /** Appends the contents of a range of {@code data} to {@code out}; false if they do not fit its limit. */
    static boolean decompress(byte[] data, int start, int end, PlainBatch out) throws IOException {
        if (!startsFrame(data, start, end)) {
            return block(data, start, end - start, out);
        }
        for (int at = start; at < end; ) {
            if (startsFrame(data, at, end)) {
                at += FRAME_HEADER_BYTES;
                continue;
            }
            int length = end - at < Integer.BYTES ? -1 : BatchLayout.intAt(data, at);
            at += Integer.BYTES;
            if (length <= 0 || length > end - at) {
                throw new IOException("a snappy block is cut off");
            }
            if (!block(data, at, length, out)) {
                return false;
            }
            at += length;
        }
        return true;
    }

    private static boolean startsFrame(byte[] data, int at, int end) {
        return end - at >= FRAME_HEADER_BYTES
                && Arrays.equals(data, at, at + FRAME_MAGIC.length, FRAME_MAGIC, 0, FRAME_MAGIC.length);
    }

    private static boolean block(byte[] data, int start, int length, PlainBatch out) throws IOException {
        int declared = Snappy.uncompressedLength(data, start, length);
        if (declared < 0 || declared > (long) length * MAX_EXPANSION) {
            throw new IOException(
                    "a snappy block of " + length + " bytes cannot hold the " + declared + " that it declares");
        }
        if (!out.reserve(declared)) {
            return false;
        }
        out.size += Snappy.uncompress(data, start, length, out.array, out.size);
        return true;
    }
}
