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

    /** What {@link #unpack} returns for a batch that is larger than this unpacker's limit. */
    public static final int TOO_LARGE = -1;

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
     * Unpacks the batch of a packed run, and returns the size of the result or {@link #TOO_LARGE}.
     *
     * @throws CorruptBatchException if the codec or the old format's reader rejects it
     */
    public int unpack(TopicPartition partition, byte[] data, Run run) {
        try {
            if (data[run.start() + BatchLayout.MAGIC] == BatchLayout.CURRENT_MAGIC) {
                return decompress(data, run);
            }
            if (legacy == null) {
                legacy = new LegacyBatches();
            }
            byte[] rewritten = legacy.rewrite(data, run, maxBytes);
            if (rewritten == null) {
                return TOO_LARGE;
            }
            plain.array = rewritten;
            return rewritten.length;
        } catch (SourceException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new CorruptBatchException(partition, run.fromOffset(), "it does not unpack", e);
        }
    }

    /** As {@link #unpack}, for a caller that has no other way to read the batch. */
    public int unpackOrFail(TopicPartition partition, byte[] data, Run run) {
        int size = unpack(partition, data, run);
        if (size == TOO_LARGE) {
            throw new CorruptBatchException(
                    partition,
                    run.fromOffset(),
                    "it unpacks to more than the limit of " + (maxBytes >> 20) + " MB",
                    null);
        }
        return size;
    }

    private int decompress(byte[] data, Run run) throws IOException {
        int start = run.start() + BatchLayout.RECORDS;
        plain.size = 0;
        plain.reserve(BatchLayout.RECORDS + 1);
        System.arraycopy(data, run.start(), plain.array, 0, BatchLayout.RECORDS);
        plain.size = BatchLayout.RECORDS;
        int codec = BatchLayout.attributes(data, run.start()) & BatchLayout.CODEC_BITS;
        boolean fits = switch (codec) {
            case Codecs.SNAPPY -> SnappyBlocks.decompress(data, start, run.end(), plain);
            case Codecs.ZSTD -> ZstdFrames.decompress(data, start, run.end(), plain);
            default ->
                stream(codec, ByteBuffer.wrap(data, start, run.end() - start).slice());
        };
        ByteBuffer.wrap(plain.array).putInt(BatchLayout.LENGTH, plain.size - BatchLayout.PREFIX);
        return fits ? plain.size : TOO_LARGE;
    }

    private boolean stream(int codec, ByteBuffer compressed) throws IOException {
        try (InputStream records = codecs.open(codec, compressed)) {
            while (plain.reserve(1)) {
                int read = records.read(plain.array, plain.size, plain.room());
                if (read < 0) {
                    return true;
                }
                plain.size += read;
            }
            return false;
        }
    }
}
