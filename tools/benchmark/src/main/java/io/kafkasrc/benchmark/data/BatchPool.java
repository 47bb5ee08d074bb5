package io.kafkasrc.benchmark.data;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.record.TimestampType;

/** Some megabytes of distinct batches, built once by Kafka's own writer and then stamped for each place in a log. */
final class BatchPool {
    static final long PRODUCER_ID = 1;
    static final short PRODUCER_EPOCH = 0;
    static final int LEADER_EPOCH = 0;

    private static final int POOL_BYTES = 8 << 20;

    // Positions in a batch's header. The CRC covers everything from the attributes on.
    private static final int CRC = 17;
    private static final int ATTRIBUTES = 21;
    private static final int BASE_TIMESTAMP = 27;
    private static final int MAX_TIMESTAMP = 35;

    private final List<ByteBuffer> batches = new ArrayList<>();
    private final CRC32C crc = new CRC32C();
    private final long batchMillis;
    private int next;

    BatchPool(Dataset dataset, double millisPerRecord) {
        int perBatch = dataset.recordsPerBatch();
        long records = Math.min(
                dataset.committedRecords(), POOL_BYTES / dataset.payload().bytes());
        Payload.Generator generator = dataset.payload().generator().get();
        Compression compression = Compression.of(dataset.codec()).build();
        Random random = new Random(1);
        batchMillis = (long) ((perBatch - 1) * millisPerRecord);
        for (int first = 0; first < records; first += perBatch) {
            SimpleRecord[] batch = new SimpleRecord[perBatch];
            for (int i = 0; i < perBatch; i++) {
                SimpleRecord made = generator.next(random, first + i);
                batch[i] = new SimpleRecord((long) (i * millisPerRecord), made.key(), made.value(), made.headers());
            }
            batches.add(build(batch, compression, dataset.transactional()));
        }
    }

    /** The time from a batch's first record to its last. */
    long batchMillis() {
        return batchMillis;
    }

    /** The next batch in turn, valid until the next call. */
    ByteBuffer next(long baseOffset, long baseTimestamp) {
        ByteBuffer batch = batches.get(next);
        next = (next + 1) % batches.size();
        batch.putLong(0, baseOffset)
                .putLong(BASE_TIMESTAMP, baseTimestamp)
                .putLong(MAX_TIMESTAMP, baseTimestamp + batchMillis);
        crc.reset();
        crc.update(batch.array(), batch.arrayOffset() + ATTRIBUTES, batch.limit() - ATTRIBUTES);
        return batch.putInt(CRC, (int) crc.getValue());
    }

    private static ByteBuffer build(SimpleRecord[] records, Compression compression, boolean transactional) {
        return MemoryRecords.withRecords(
                        RecordBatch.MAGIC_VALUE_V2,
                        0,
                        compression,
                        TimestampType.CREATE_TIME,
                        PRODUCER_ID,
                        PRODUCER_EPOCH,
                        0,
                        LEADER_EPOCH,
                        transactional,
                        records)
                .buffer();
    }
}
