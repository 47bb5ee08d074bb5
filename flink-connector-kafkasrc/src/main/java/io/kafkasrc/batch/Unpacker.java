package io.kafkasrc.batch;

import io.kafkasrc.state.SourceException;
import io.kafkasrc.wire.Codecs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one compressed or old-format batch as a plain one that a {@link RecordCursor} can walk. The result lies at
 * the start of an array that the next call reuses. Memory grows only as bytes really come out of the codec.
 */
public final class Unpacker {
    /** The most that one batch may hold once it is decompressed. */
    public static final int MAX_BATCH_BYTES = 1 << 30;

    /** What {@link #tryUnpackInto} returns in place of a size. */
    public static final int NOT_DONE = -1;

    private static final int RETAINED_BYTES = 2 << 20;

    private final Codecs codecs = new Codecs();
    private final int maxBytes;
    private @Nullable LegacyBatches legacy;
    private final PlainBatch plain;

    /** An unpacker that gives up on batches above {@code maxBytes}. */
    public Unpacker(int maxBytes) {
        this.maxBytes = maxBytes;
        this.plain = new PlainBatch(maxBytes);
    }

    /** The array that holds the last result. */
    public byte[] array() {
        return plain.array;
    }

    /** Lets go of memory that only an unusually large batch needed. */
    public void trim() {
        if (plain.array.length > RETAINED_BYTES) {
            plain.array = new byte[0];
        }
    }

    /**
     * Unpacks the batch of a packed run into {@link #array}, and returns the size of the result.
     *
     * @throws CorruptBatchException if it is above the limit, or the codec or the old format's reader rejects it
     */
    public int unpack(TopicPartition partition, byte[] data, Run run) {
        int size;
        try {
            size = isLegacy(data, run) ? rewrite(data, run) : decompress(data, run, plain, 0);
        } catch (SourceException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new CorruptBatchException(partition, run.fromOffset(), "it does not unpack", e);
        }
        if (size == NOT_DONE) {
            throw new CorruptBatchException(
                    partition,
                    run.fromOffset(),
                    "it unpacks to more than the limit of " + (maxBytes >> 20) + " MB",
                    null);
        }
        return size;
    }

    /**
     * Decompresses the batch of a packed run into {@code target} at {@code start}, and returns the size of the result. A
     * batch that does not fit, is damaged or is of an old format gives {@link #NOT_DONE}, and is left for {@link #unpack}.
     */
    public int tryUnpackInto(byte[] data, Run run, byte[] target, int start) {
        try {
            return isLegacy(data, run) ? NOT_DONE : decompress(data, run, new PlainBatch(target), start);
        } catch (IOException | RuntimeException e) {
            return NOT_DONE;
        }
    }

    private static boolean isLegacy(byte[] data, Run run) {
        return data[run.start() + BatchLayout.MAGIC] != BatchLayout.CURRENT_MAGIC;
    }

    private int rewrite(byte[] data, Run run) {
        if (legacy == null) {
            legacy = new LegacyBatches();
        }
        byte[] rewritten = legacy.rewrite(data, run, maxBytes);
        if (rewritten == null) {
            return NOT_DONE;
        }
        plain.array = rewritten;
        return rewritten.length;
    }

    private int decompress(byte[] data, Run run, PlainBatch out, int at) throws IOException {
        out.size = at;
        if (!out.reserve(BatchLayout.RECORDS + 1)) {
            return NOT_DONE;
        }
        System.arraycopy(data, run.start(), out.array, at, BatchLayout.RECORDS);
        out.size += BatchLayout.RECORDS;
        int start = run.start() + BatchLayout.RECORDS;
        int codec = BatchLayout.attributes(data, run.start()) & BatchLayout.CODEC_BITS;
        boolean fits = switch (codec) {
            case Codecs.SNAPPY -> SnappyBlocks.decompress(data, start, run.end(), out);
            case Codecs.ZSTD -> ZstdFrames.decompress(data, start, run.end(), out);
            default ->
                stream(codec, ByteBuffer.wrap(data, start, run.end() - start).slice(), out);
        };
        ByteBuffer.wrap(out.array).putInt(at + BatchLayout.LENGTH, out.size - at - BatchLayout.PREFIX);
        return fits ? out.size - at : NOT_DONE;
    }

    private boolean stream(int codec, ByteBuffer compressed, PlainBatch out) throws IOException {
        try (InputStream records = codecs.open(codec, compressed)) {
            while (out.reserve(1)) {
                int read = records.read(out.array, out.size, out.room());
                if (read < 0) {
                    return true;
                }
                out.size += read;
            }
            return false;
        }
    }
}
