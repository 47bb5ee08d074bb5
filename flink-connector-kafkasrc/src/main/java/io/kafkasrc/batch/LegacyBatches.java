package io.kafkasrc.batch;

import io.kafkasrc.wire.LegacyRecords;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Rewrites a message of format 0 or 1 in today's layout, so that one cursor serves all formats. */
final class LegacyBatches {
    private final LegacyRecords reader = new LegacyRecords();

    /** The batch, which keeps its magic byte since format 0 has no timestamp type; null if it is above {@code maxBytes}. */
    byte @Nullable [] rewrite(byte[] data, Run run, int maxBytes) {
        Writer batch = new Writer(maxBytes);
        reader.forEach(ByteBuffer.wrap(data, run.start(), run.size()).slice(), batch::add);
        if (batch.out.size() >= maxBytes) {
            return null;
        }
        byte magic = data[run.start() + BatchLayout.MAGIC];
        int attributes =
                magic == 0 ? 0 : data[run.start() + BatchLayout.LEGACY_ATTRIBUTES] & BatchLayout.LOG_APPEND_TIME_BIT;
        return ByteBuffer.wrap(batch.out.toByteArray())
                .putLong(BatchLayout.BASE_OFFSET, batch.baseOffset)
                .putInt(BatchLayout.LENGTH, batch.out.size() - BatchLayout.PREFIX)
                .putInt(BatchLayout.LEADER_EPOCH, -1)
                .put(BatchLayout.MAGIC, magic)
                .putShort(BatchLayout.ATTRIBUTES, (short) attributes)
                .putInt(BatchLayout.LAST_OFFSET_DELTA, Integer.MAX_VALUE)
                .putLong(BatchLayout.MAX_TIMESTAMP, batch.timestamp)
                .putInt(BatchLayout.RECORD_COUNT, batch.count)
                .array();
    }

    private static final class Writer {
        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        final int maxBytes;
        long baseOffset;
        long timestamp;
        int count;

        Writer(int maxBytes) {
            this.maxBytes = maxBytes;
            out.writeBytes(new byte[BatchLayout.RECORDS]);
        }

        void add(LegacyRecords.Entry entry) {
            if (out.size() >= maxBytes) {
                return;
            }
            if (count++ == 0) {
                baseOffset = entry.offset();
            }
            timestamp = entry.timestamp();
            ByteArrayOutputStream record = new ByteArrayOutputStream();
            record.write(0); // attributes
            Varints.write(timestamp, record); // the base timestamp is zero
            Varints.write(entry.offset() - baseOffset, record);
            writeBytes(entry.key(), record);
            writeBytes(entry.value(), record);
            record.write(0); // no headers
            Varints.write(record.size(), out);
            out.writeBytes(record.toByteArray());
        }

        private static void writeBytes(@Nullable ByteBuffer bytes, ByteArrayOutputStream record) {
            Varints.write(bytes == null ? -1 : bytes.remaining(), record);
            if (bytes != null) {
                record.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
            }
        }
    }
}
