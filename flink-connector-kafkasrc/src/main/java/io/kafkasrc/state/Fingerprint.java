package io.kafkasrc.state;

import io.kafkasrc.api.RecordView;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Identifies the last record that a split emitted, so that it can be recognised in a copy of the topic.
 *
 * @param timestamp the record's, by which it is found again where offsets differ
 * @param hash of the record's timestamp, key and value
 */
public record Fingerprint(long offset, long timestamp, int hash) implements Serializable {

    /** The fingerprint of {@code record}. Stored state holds these, so the hash must never change. */
    public static Fingerprint of(RecordView record) {
        RecordView.Bytes key = record.key();
        RecordView.Bytes value = record.value();
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES + 2 * Integer.BYTES)
                .putLong(record.timestamp())
                .putInt(key == null ? -1 : key.length())
                .putInt(value == null ? -1 : value.length())
                .array());
        if (key != null) {
            crc.update(key.array(), key.offset(), key.length());
        }
        if (value != null) {
            crc.update(value.array(), value.offset(), value.length());
        }
        return new Fingerprint(record.offset(), record.timestamp(), (int) crc.getValue());
    }
}
