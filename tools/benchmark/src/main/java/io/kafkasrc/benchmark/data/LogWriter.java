package io.kafkasrc.benchmark.data;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.record.ControlRecordType;
import org.apache.kafka.common.record.EndTransactionMarker;
import org.apache.kafka.common.record.MemoryRecords;

/**
 * Writes a dataset as log files, which a broker adopts when the topic is created. That takes seconds where a producer
 * takes minutes, and gives the same batches on every run.
 */
public final class LogWriter {
    private final Dataset dataset;
    private final Map<Long, BatchPool> poolsByRecordCount = new HashMap<>();

    public LogWriter(Dataset dataset) {
        this.dataset = dataset;
    }

    /** Writes one partition into its directory. */
    public void write(int partition, Path directory) throws IOException {
        long records = dataset.records(partition);
        double millisPerRecord = (double) Dataset.SPAN.toMillis() / records;
        BatchPool pool = poolsByRecordCount.computeIfAbsent(records, count -> new BatchPool(dataset, millisPerRecord));
        int perBatch = dataset.recordsPerBatch();
        long batches = dataset.batches(partition);
        try (Segment segment = new Segment(directory)) {
            for (long batch = 0; batch < batches; batch++) {
                long timestamp = Dataset.START_MILLIS + (long) (batch * perBatch * millisPerRecord);
                long lastTimestamp = timestamp + pool.batchMillis();
                segment.append(pool.next(segment.nextOffset(), timestamp), perBatch, lastTimestamp);
                if (dataset.transactional() && (batch + 1) % Dataset.BATCHES_PER_TRANSACTION == 0) {
                    endTransaction(segment, (batch + 1) / Dataset.BATCHES_PER_TRANSACTION, lastTimestamp);
                }
            }
        }
    }

    private void endTransaction(Segment segment, long ordinal, long timestamp) throws IOException {
        boolean abort = ordinal % Dataset.TRANSACTIONS_PER_ABORT == 0;
        long firstOffset = segment.nextOffset() - (long) Dataset.BATCHES_PER_TRANSACTION * dataset.recordsPerBatch();
        MemoryRecords marker = MemoryRecords.withEndTransactionMarker(
                segment.nextOffset(),
                timestamp,
                BatchPool.LEADER_EPOCH,
                BatchPool.PRODUCER_ID,
                BatchPool.PRODUCER_EPOCH,
                new EndTransactionMarker(abort ? ControlRecordType.ABORT : ControlRecordType.COMMIT, 0));
        segment.append(marker.buffer(), 1, timestamp);
        if (abort) {
            segment.indexAbort(BatchPool.PRODUCER_ID, firstOffset);
        }
    }
}
