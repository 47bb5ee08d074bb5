package io.kafkasrc.batch;

import io.kafkasrc.wire.PartitionAnswer;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.ControlRecordType;
import org.apache.kafka.common.record.EndTransactionMarker;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MemoryRecordsBuilder;
import org.apache.kafka.common.record.TimestampType;

/** Writes batches with Kafka's own writer, remembers what went in, and reads them back through ours. */
public final class TestBatches {
    public static final TopicPartition PARTITION = new TopicPartition("clicks", 3);
    public static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
    private static final int UNPACK_LIMIT = 8 << 20;
    private static final long APPEND_TIME = 1_700_000_000_000L;

    /** The records that a read-committed reader should see. */
    final NavigableMap<Long, String> visible = new TreeMap<>();

    /** The index of each batch's first byte. */
    final List<Integer> starts = new ArrayList<>();

    final List<PartitionAnswer.Aborted> aborted = new ArrayList<>();
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final Random random;
    private long next;

    /** What reading some bytes gave. */
    public record Outcome(List<String> records, long position, CorruptBatchException damage) {}

    public TestBatches(long seed) {
        random = new Random(seed);
    }

    /** A log of every format, codec and timestamp type, with gaps and transactions. */
    public static TestBatches random(long seed, boolean withOldFormats) {
        TestBatches batches = new TestBatches(seed);
        Random random = batches.random;
        for (int i = random.nextInt(8); i >= 0; i--) {
            int magic = withOldFormats ? random.nextInt(3) : 2;
            String codec = CODECS.get(random.nextInt(magic < 2 ? 4 : 5));
            batches.next += random.nextInt(3);
            if (magic == 2 && random.nextInt(3) == 0) {
                batches.transaction(random.nextInt(2), codec, random.nextBoolean());
            } else {
                batches.add(magic, codec, 1 + random.nextInt(20));
            }
        }
        Collections.shuffle(batches.aborted, random);
        return batches;
    }

    public TestBatches add(int magic, String codec, int records) {
        return write(magic, codec, records, -1, true);
    }

    TestBatches transaction(long producer, String codec, boolean commit) {
        if (!commit) {
            aborted.add(new PartitionAnswer.Aborted(producer, next));
        }
        write(2, codec, 1 + random.nextInt(5), producer, commit);
        add(2, "none", 1);
        write(2, codec, 1 + random.nextInt(5), producer, commit);
        return append(MemoryRecords.withEndTransactionMarker(
                        next++,
                        APPEND_TIME,
                        7,
                        producer,
                        (short) 0,
                        new EndTransactionMarker(commit ? ControlRecordType.COMMIT : ControlRecordType.ABORT, 0))
                .buffer());
    }

    /** A batch whose records compaction has all removed. */
    TestBatches emptied(int offsets) {
        ByteBuffer header = ByteBuffer.allocate(BatchLayout.RECORDS);
        org.apache.kafka.common.record.DefaultRecordBatch.writeEmptyHeader(
                header,
                (byte) 2,
                -1,
                (short) -1,
                -1,
                next,
                next + offsets - 1,
                7,
                TimestampType.CREATE_TIME,
                APPEND_TIME,
                false,
                false);
        next += offsets;
        return append(header.flip());
    }

    private TestBatches write(int magic, String codec, int records, long producer, boolean isVisible) {
        boolean appendTime = magic > 0 && random.nextInt(4) == 0;
        boolean transactional = producer >= 0;
        long deleteHorizon = magic == 2 && random.nextInt(4) == 0 ? APPEND_TIME * 2 : -1;
        MemoryRecordsBuilder builder = new MemoryRecordsBuilder(
                new org.apache.kafka.common.utils.ByteBufferOutputStream(256),
                (byte) magic,
                Compression.of(codec).build(),
                appendTime ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME,
                next,
                APPEND_TIME,
                producer,
                (short) (transactional ? 0 : -1),
                transactional ? 0 : -1,
                transactional,
                false,
                7,
                Integer.MAX_VALUE,
                deleteHorizon);
        for (int i = 0; i < records; i++) {
            long timestamp = random.nextBoolean() ? APPEND_TIME + random.nextInt(50) : random.nextLong(APPEND_TIME);
            byte[] key = bytes(10);
            byte[] value = bytes(random.nextInt(20) == 0 ? 20_000 : 150);
            Header[] headers = new Header[magic == 2 ? random.nextInt(3) : 0];
            Arrays.setAll(headers, index -> new RecordHeader("hé" + index, bytes(5)));
            builder.appendWithOffset(next, timestamp, key, value, headers);
            if (isVisible) {
                TimestampType type = magic == 0
                        ? TimestampType.NO_TIMESTAMP_TYPE
                        : appendTime ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME;
                visible.put(
                        next,
                        describe(
                                next,
                                type,
                                magic == 0 ? -1 : appendTime ? APPEND_TIME : timestamp,
                                key,
                                value,
                                headers));
            }
            next += i < records - 1 ? 1 + random.nextInt(2) : 1;
        }
        return append(builder.build().buffer());
    }

    private TestBatches append(ByteBuffer batches) {
        while (batches.hasRemaining()) {
            byte[] batch = new byte[BatchLayout.PREFIX + batches.getInt(batches.position() + BatchLayout.LENGTH)];
            batches.get(batch);
            starts.add(log.size());
            log.writeBytes(batch);
        }
        return this;
    }

    private byte[] bytes(int maxLength) {
        if (random.nextInt(8) == 0) {
            return null;
        }
        byte[] bytes = new byte[random.nextInt(maxLength)];
        random.nextBytes(bytes);
        return bytes;
    }

    public byte[] bytes() {
        return log.toByteArray();
    }

    long endOffset() {
        return next;
    }

    /** Gives each whole batch the CRC of its present contents, so that damage gets past that check. */
    public static void repairCrcs(byte[] data) {
        ByteBuffer view = ByteBuffer.wrap(data);
        for (int at = 0; at + BatchLayout.RECORDS <= data.length; ) {
            long size = BatchLayout.PREFIX + (long) view.getInt(at + BatchLayout.LENGTH);
            if (size < BatchLayout.RECORDS || size > data.length - at) {
                return;
            }
            CRC32C crc = new CRC32C();
            crc.update(data, at + BatchLayout.ATTRIBUTES, (int) size - BatchLayout.ATTRIBUTES);
            view.putInt(at + BatchLayout.CRC, (int) crc.getValue());
            at += (int) size;
        }
    }

    /** Reads as a reader would: scan, unpack, walk. Any failure but a {@link CorruptBatchException} comes out. */
    public static Outcome read(byte[] data, long from, long stop, List<PartitionAnswer.Aborted> aborted) {
        return read(data, from, stop, aborted, data.length % 2 == 0 ? CrcCheck.NOW : CrcCheck.WHEN_READ);
    }

    static Outcome read(byte[] data, long from, long stop, List<PartitionAnswer.Aborted> aborted, CrcCheck crcCheck) {
        // A fetch leaves batches in the middle of a larger array.
        byte[] padded = new byte[data.length + 16];
        System.arraycopy(data, 0, padded, 7, data.length);
        BatchScanner.Result scanned = BatchScanner.scan(
                PARTITION, ByteBuffer.wrap(padded, 7, data.length).slice(), from, stop, aborted, crcCheck);
        Unpacker unpacker = new Unpacker(UNPACK_LIMIT);
        RecordCursor cursor = new RecordCursor();
        List<String> records = new ArrayList<>();
        long position = from;
        try {
            for (Run run : scanned.runs()) {
                if (run.packed()) {
                    int size = unpacker.unpack(PARTITION, padded, run);
                    cursor.reset(PARTITION, unpacker.array(), 0, size, run.fromOffset(), run.nextOffset());
                } else {
                    cursor.reset(PARTITION, padded, run);
                }
                while (cursor.next()) {
                    position = cursor.offset() + 1;
                    ConsumerRecord<byte[], byte[]> record = cursor.toConsumerRecord();
                    records.add(describe(
                            record.offset(),
                            record.timestampType(),
                            record.timestamp(),
                            record.key(),
                            record.value(),
                            record.headers().toArray()));
                }
                position = run.nextOffset();
            }
        } catch (CorruptBatchException e) {
            return new Outcome(records, position, e);
        }
        return new Outcome(records, position, scanned.damage());
    }

    private static String describe(
            long offset, TimestampType type, long timestamp, byte[] key, byte[] value, Header[] headers) {
        return offset + " " + type + " " + timestamp + " " + Arrays.toString(key) + " " + Arrays.hashCode(value) + " "
                + Arrays.toString(headers);
    }
}
