package io.kafkasrc.batch;

import static io.kafkasrc.batch.BatchLayout.attributes;
import static io.kafkasrc.batch.BatchLayout.intAt;
import static io.kafkasrc.batch.BatchLayout.longAt;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.wire.Codecs;
import io.kafkasrc.wire.PartitionAnswer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Checks the batches that one fetch gave for one partition, and groups those to emit into {@link Run}s. It reads
 * headers only, and allocates per run, never per batch or record.
 */
public final class BatchScanner {
    /** Runs are the unit in which partitions take turns. Each costs about as much as twenty small records. */
    private static final int MIN_RUN_BYTES = 32 << 10;

    private static final int RUNS_PER_FETCH = 8;

    private static final int UNKNOWN = -1;

    private final TopicPartition partition;
    private final byte[] data;
    private final int limit;
    private final int runBytes;
    private final long stop;
    private final AbortedTransactions aborted;
    private final CrcCheck crcCheck;
    private final CRC32C crc = new CRC32C();
    private final List<Run> runs = new ArrayList<>();

    private int at;
    private long previousLastOffset = UNKNOWN;
    private int largestBatch;

    // The run being gathered.
    private int runStart;
    private int runEnd;
    private Run.Form form = Run.Form.READY;
    private long fromOffset;
    private long nextOffset;
    private int epoch = UNKNOWN;
    private long firstTimestamp = UNKNOWN;
    private long lastTimestamp = UNKNOWN;

    /**
     * What a scan found.
     *
     * @param runs in offset order, each starting where the one before ended
     * @param damage what stopped the scan after {@code runs}, or null
     */
    public record Result(
            List<Run> runs, int largestBatch, @Nullable CorruptBatchException damage) {}

    private BatchScanner(
            TopicPartition partition,
            ByteBuffer batches,
            long from,
            long stop,
            AbortedTransactions aborted,
            CrcCheck crcCheck) {
        this.partition = partition;
        this.data = batches.array();
        this.at = batches.arrayOffset() + batches.position();
        this.limit = at + batches.remaining();
        this.runBytes = Math.max(MIN_RUN_BYTES, batches.remaining() / RUNS_PER_FETCH);
        this.stop = stop;
        this.aborted = aborted;
        this.crcCheck = crcCheck;
        this.fromOffset = from;
        this.nextOffset = from;
    }

    /**
     * Scans {@code batches} for the offsets from {@code from} up to, not including, {@code stop}.
     *
     * @param aborted the transactions to hide; empty when reading uncommitted
     */
    public static Result scan(
            TopicPartition partition,
            ByteBuffer batches,
            long from,
            long stop,
            List<PartitionAnswer.Aborted> aborted,
            CrcCheck crcCheck) {
        BatchScanner scanner =
                new BatchScanner(partition, batches, from, stop, new AbortedTransactions(aborted), crcCheck);
        CorruptBatchException damage = null;
        try {
            scanner.scanAll();
        } catch (CorruptBatchException e) {
            damage = e;
        }
        scanner.endRun();
        return new Result(scanner.runs, scanner.largestBatch, damage);
    }

    /** The leader epoch of the first of {@code batches}, or negative if it has none. */
    public static int firstEpoch(ByteBuffer batches) {
        int start = batches.position();
        boolean hasEpoch = batches.remaining() > BatchLayout.MAGIC
                && batches.get(start + BatchLayout.MAGIC) == BatchLayout.CURRENT_MAGIC;
        return hasEpoch ? batches.getInt(start + BatchLayout.LEADER_EPOCH) : UNKNOWN;
    }

    private void scanAll() {
        while (at < limit && nextOffset < stop) {
            long size = limit - at < BatchLayout.PREFIX
                    ? Long.MAX_VALUE
                    : (long) BatchLayout.PREFIX + intAt(data, at + BatchLayout.LENGTH);
            if (size < BatchLayout.LEGACY_MIN_SIZE) {
                throw corrupt("its length is " + size + " bytes");
            }
            if (size > limit - at) {
                // A broker cuts the last batch off at the size limit, but sends the first whole or not at all.
                if (largestBatch == 0) {
                    throw corrupt("it is longer than the " + (limit - at) + " bytes that the broker sent");
                }
                return;
            }
            byte magic = data[at + BatchLayout.MAGIC];
            if (magic == BatchLayout.CURRENT_MAGIC) {
                scanBatch((int) size);
            } else if (magic == 0 || magic == 1) {
                // The offset is that of the last record inside. Unpacking checks the CRC.
                long lastOffset = longAt(data, at + BatchLayout.BASE_OFFSET);
                if (isWanted(lastOffset, lastOffset)) {
                    include((int) size, Run.Form.PACKED);
                    advance(lastOffset, UNKNOWN);
                }
            } else {
                throw corrupt("its format version, " + magic + ", is not one of 0, 1 and 2");
            }
            largestBatch = Math.max(largestBatch, (int) size);
            at += (int) size;
        }
    }

    private void scanBatch(int size) {
        if (size < BatchLayout.RECORDS) {
            throw corrupt("its length, " + size + " bytes, is less than a header");
        }
        long baseOffset = longAt(data, at + BatchLayout.BASE_OFFSET);
        long lastOffset = baseOffset + intAt(data, at + BatchLayout.LAST_OFFSET_DELTA);
        int attributes = attributes(data, at);
        Run.Form batchForm = check(size, attributes, baseOffset, lastOffset);
        boolean wanted = isWanted(baseOffset, lastOffset);
        boolean hidden = isHidden(attributes, lastOffset, size);
        if (hidden && batchForm == Run.Form.UNCHECKED) {
            checkCrc(size);
        }
        if (!wanted) {
            return;
        }
        if (baseOffset >= stop) {
            // The stop lies in a gap that compaction left, and no batch says which epoch that was in.
            advance(lastOffset, UNKNOWN);
            return;
        }
        if (!hidden) {
            include(size, batchForm);
            noteTimes(attributes);
        }
        advance(lastOffset, intAt(data, at + BatchLayout.LEADER_EPOCH));
    }

    /** Checks the batch, but for a CRC that can be left to the cursor because the cursor will get there. */
    private Run.Form check(int size, int attributes, long baseOffset, long lastOffset) {
        int codec = attributes & BatchLayout.CODEC_BITS;
        int count = intAt(data, at + BatchLayout.RECORD_COUNT);
        boolean ordinary = (attributes & (BatchLayout.CODEC_BITS | BatchLayout.CONTROL_BIT)) == 0 && count > 0;
        if (crcCheck == CrcCheck.WHEN_READ
                && ordinary
                && baseOffset < stop
                && lastOffset >= Math.max(baseOffset, nextOffset)) {
            return Run.Form.UNCHECKED;
        }
        if (crcCheck != CrcCheck.NEVER) {
            checkCrc(size);
        }
        if (count < 0 || codec > Codecs.LAST_ID) {
            throw corrupt("its record count is negative or its codec is unknown");
        }
        return codec == 0 ? Run.Form.READY : Run.Form.PACKED;
    }

    private void checkCrc(int size) {
        if (!BatchLayout.isIntact(data, at, size, crc)) {
            throw CorruptBatchException.wrongCrc(partition, nextOffset);
        }
    }

    private void noteTimes(int attributes) {
        lastTimestamp = longAt(data, at + BatchLayout.MAX_TIMESTAMP);
        if (runStart == at) {
            boolean baseIsNoRecordTime =
                    (attributes & (BatchLayout.LOG_APPEND_TIME_BIT | BatchLayout.DELETE_HORIZON_BIT)) != 0;
            firstTimestamp = baseIsNoRecordTime ? lastTimestamp : longAt(data, at + BatchLayout.BASE_TIMESTAMP);
        }
    }

    /** The CRC leaves the base offset out, so order is all that can be checked. */
    private boolean isWanted(long baseOffset, long lastOffset) {
        if (baseOffset <= previousLastOffset || lastOffset < baseOffset || lastOffset == Long.MAX_VALUE) {
            throw corrupt("its offsets, " + baseOffset + " to " + lastOffset + ", are out of order");
        }
        previousLastOffset = lastOffset;
        return lastOffset >= nextOffset;
    }

    /** Markers, aborted batches and batches that compaction emptied take up offsets but hold nothing to emit. */
    private boolean isHidden(int attributes, long lastOffset, int size) {
        boolean empty = intAt(data, at + BatchLayout.RECORD_COUNT) == 0;
        boolean control = (attributes & BatchLayout.CONTROL_BIT) != 0;
        if ((attributes & BatchLayout.TRANSACTIONAL_BIT) == 0) {
            return empty || control;
        }
        long producerId = longAt(data, at + BatchLayout.PRODUCER_ID);
        boolean covered = aborted.covers(producerId, lastOffset);
        if (covered && control && !empty && isAbortMarker(size)) {
            aborted.end(producerId);
        }
        return empty || control || covered;
    }

    /** A marker's key is a version and a type, two bytes each; type 0 aborts. */
    private boolean isAbortMarker(int size) {
        RecordCursor marker = new RecordCursor();
        marker.reset(partition, data, at, at + size, 0, Long.MAX_VALUE);
        RecordView.Bytes key = marker.next() ? marker.key() : null;
        if (key == null || key.length() < Integer.BYTES) {
            throw corrupt("it is a transaction marker without a type");
        }
        return (short) intAt(data, key.offset()) == 0;
    }

    private void include(int size, Run.Form batchForm) {
        boolean started = runEnd > runStart;
        if (started
                && (form != batchForm || form == Run.Form.PACKED || runEnd != at || runEnd - runStart >= runBytes)) {
            endRun();
            started = false;
        }
        if (!started) {
            runStart = at;
        }
        runEnd = at + size;
        form = batchForm;
    }

    private void advance(long lastOffset, int batchEpoch) {
        nextOffset = Math.min(lastOffset + 1, stop);
        epoch = batchEpoch;
    }

    private void endRun() {
        if (nextOffset > fromOffset) {
            runs.add(new Run(runStart, runEnd, form, fromOffset, nextOffset, epoch, firstTimestamp, lastTimestamp));
        }
        fromOffset = nextOffset;
        runStart = runEnd;
        form = Run.Form.READY;
        firstTimestamp = UNKNOWN;
    }

    private CorruptBatchException corrupt(String reason) {
        return new CorruptBatchException(partition, nextOffset, reason, null);
    }
}
