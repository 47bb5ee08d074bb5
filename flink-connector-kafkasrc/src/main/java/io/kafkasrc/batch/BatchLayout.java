package io.kafkasrc.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Where the fields of Kafka's record batch lie, relative to its start. */
final class BatchLayout {
    static final int BASE_OFFSET = 0;
    static final int LENGTH = 8;
    static final int LEADER_EPOCH = 12;
    static final int MAGIC = 16;
    static final int CRC = 17;
    static final int ATTRIBUTES = 21;
    static final int LAST_OFFSET_DELTA = 23;
    static final int BASE_TIMESTAMP = 27;
    static final int MAX_TIMESTAMP = 35;
    static final int PRODUCER_ID = 43;
    static final int RECORD_COUNT = 57;
    static final int RECORDS = 61;

    /** The length field counts the bytes from here on, in every format. */
    static final int PREFIX = 12;

    static final int CODEC_BITS = 0x07;
    static final int LOG_APPEND_TIME_BIT = 0x08;
    static final int TRANSACTIONAL_BIT = 0x10;
    static final int CONTROL_BIT = 0x20;
    static final int DELETE_HORIZON_BIT = 0x40;

    static final byte CURRENT_MAGIC = 2;

    /** In the formats 0 and 1 the attributes, one byte, follow the magic byte. */
    static final int LEGACY_ATTRIBUTES = 17;

    static final int LEGACY_MIN_SIZE = 26;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private BatchLayout() {}

    static int intAt(byte[] data, int index) {
        return (int) INTS.get(data, index);
    }

    static long longAt(byte[] data, int index) {
        return (long) LONGS.get(data, index);
    }

    /** Whether the batch of {@code size} bytes has the CRC that it declares. */
    static boolean isIntact(byte[] data, int batch, int size, CRC32C crc) {
        crc.reset();
        crc.update(data, batch + ATTRIBUTES, size - ATTRIBUTES);
        return (int) crc.getValue() == intAt(data, batch + CRC);
    }

    /** The low byte of the attributes, which holds every flag that Kafka has defined. */
    static int attributes(byte[] data, int batch) {
        return data[batch + ATTRIBUTES + 1];
    }
}
