package io.kafkasrc.batch;

import static io.kafkasrc.batch.BatchLayout.intAt;
import static io.kafkasrc.batch.BatchLayout.longAt;

import io.kafkasrc.api.RecordView;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Walks the records of uncompressed batches in place, and is itself the view of the current one. This is the hot loop of
 * every row of {@code tools/bench}: it allocates nothing.
 */
public final class RecordCursor implements RecordView {
    private static final TopicPartition NOWHERE = new TopicPartition("", 0);

    /**
     * A CRC of bytes that are not in the cache takes three times as long. Java cannot prefetch, so each record reads one
     * byte this far ahead, in the batch that is checked next. That is worth a tenth on the {@code strings} workload.
     */
    private static final int WARM_AHEAD_BYTES = 16 << 10;

    /** Over smaller batches the processor reads ahead by itself. */
    private static final int MIN_WARMED_BATCH_BYTES = 2 << 10;

    private final Varints in = new Varints();
    private final CRC32C crc = new CRC32C();
    private final Range key = new Range();
    private final Range value = new Range();
    private TopicPartition partition = NOWHERE;
    private int end;
    private boolean checkCrcs;

    @SuppressWarnings("unused") // Keeps the compiler from dropping the reads ahead.
    private int warmed;

    private long wanted;
    private long until;

    // The current batch.
    private int batchEnd;
    private int warmUntil;
    private int recordsLeft;
    private long baseOffset;
    private int lastOffsetDelta;
    private long baseTimestamp;
    private int epoch;
    private TimestampType timestampType = TimestampType.CREATE_TIME;

    // The current record.
    private long offset;
    private long timestamp;
    private int recordEnd;

    /** Starts before the first record of the whole batches between two indexes, to show offsets in {@code [from, until)}. */
    public void reset(TopicPartition partition, byte[] data, int start, int end, long from, long until) {
        this.partition = partition;
        this.end = end;
        this.wanted = from;
        this.until = until;
        in.data = data;
        in.at = start;
        batchEnd = start;
        recordsLeft = 0;
        checkCrcs = false;
    }

    /** Starts before the first record of a run that is not packed, where the fetch left it. */
    public void reset(TopicPartition partition, byte[] data, Run run) {
        reset(partition, data, run.start(), run.end(), run.fromOffset(), run.nextOffset());
        checkCrcs = run.form() == Run.Form.UNCHECKED;
    }

    /**
     * Moves to the next record. At the end it returns false, and the last record's offset, timestamp, key and value stay
     * in view.
     *
     * @throws CorruptBatchException if the next record is malformed
     */
    public boolean next() {
        try {
            while (recordsLeft > 0 || nextBatch()) {
                if (readRecord()) {
                    return true;
                }
            }
            return false;
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new CorruptBatchException(partition, wanted, "a record is malformed (" + e.getMessage() + ")", null);
        }
    }

    private boolean nextBatch() {
        byte[] data = in.data;
        do {
            int batch = batchEnd;
            if (in.at != batch) {
                throw new IndexOutOfBoundsException("bytes are left after the last record");
            }
            if (batch == end) {
                return false;
            }
            batchEnd = batch + BatchLayout.PREFIX + intAt(data, batch + BatchLayout.LENGTH);
            if (checkCrcs && !BatchLayout.isIntact(data, batch, batchEnd - batch, crc)) {
                throw CorruptBatchException.wrongCrc(partition, wanted);
            }
            warmUntil = checkCrcs && batchEnd - batch >= MIN_WARMED_BATCH_BYTES ? data.length - WARM_AHEAD_BYTES : 0;
            recordsLeft = intAt(data, batch + BatchLayout.RECORD_COUNT);
            baseOffset = longAt(data, batch + BatchLayout.BASE_OFFSET);
            lastOffsetDelta = intAt(data, batch + BatchLayout.LAST_OFFSET_DELTA);
            epoch = intAt(data, batch + BatchLayout.LEADER_EPOCH);
            if ((BatchLayout.attributes(data, batch) & BatchLayout.LOG_APPEND_TIME_BIT) != 0) {
                timestampType = TimestampType.LOG_APPEND_TIME;
                baseTimestamp = longAt(data, batch + BatchLayout.MAX_TIMESTAMP);
            } else {
                timestampType = data[batch + BatchLayout.MAGIC] == 0
                        ? TimestampType.NO_TIMESTAMP_TYPE
                        : TimestampType.CREATE_TIME;
                // Under the delete-horizon flag this is no record's time, but the deltas are still relative to it.
                baseTimestamp = longAt(data, batch + BatchLayout.BASE_TIMESTAMP);
            }
            in.at = batch + BatchLayout.RECORDS;
        } while (recordsLeft <= 0);
        return true;
    }

    /** Reads one record, and brings it into view if its offset is wanted. */
    private boolean readRecord() {
        Varints in = this.in;
        int length = in.readLength(batchEnd);
        int last = in.at + length;
        in.at++; // attributes, of which none is defined
        long timestampDelta = in.readLong();
        int offsetDelta = in.readUpTo(lastOffsetDelta);
        int keyLength = in.readLength(last);
        int keyStart = in.at;
        if (keyLength > 0) {
            in.at += keyLength;
        }
        int valueLength = in.readLength(last - 1); // at least the header count follows
        int valueStart = in.at;
        in.at = last;
        recordsLeft--;
        if (last < warmUntil) {
            warmed += in.data[last + WARM_AHEAD_BYTES];
        }
        long recordOffset = baseOffset + offsetDelta;
        if (recordOffset < wanted || recordOffset >= until) {
            return false;
        }
        wanted = recordOffset + 1;
        offset = recordOffset;
        timestamp = timestampType == TimestampType.LOG_APPEND_TIME ? baseTimestamp : baseTimestamp + timestampDelta;
        key.start = keyStart;
        key.length = keyLength;
        value.start = valueStart;
        value.length = valueLength;
        recordEnd = last;
        return true;
    }

    @Override
    public String topic() {
        return partition.topic();
    }

    @Override
    public int partition() {
        return partition.partition();
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public long timestamp() {
        return timestamp;
    }

    @Override
    public TimestampType timestampType() {
        return timestampType;
    }

    /** The leader epoch of the current batch, or negative if it has none. */
    public int epoch() {
        return epoch;
    }

    @Override
    public Optional<Integer> leaderEpoch() {
        return epoch < 0 ? Optional.empty() : Optional.of(epoch);
    }

    @Override
    public RecordView.@Nullable Bytes key() {
        return key.length < 0 ? null : key;
    }

    @Override
    public RecordView.@Nullable Bytes value() {
        return value.length < 0 ? null : value;
    }

    @Override
    public Headers headers() {
        try {
            return HeaderReader.read(in.data, value.start + Math.max(value.length, 0), recordEnd);
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new CorruptBatchException(
                    partition, offset, "a record's headers are malformed (" + e.getMessage() + ")", null);
        }
    }

    private final class Range implements RecordView.Bytes {
        int start;
        int length;

        @Override
        public byte[] array() {
            return in.data;
        }

        @Override
        public int offset() {
            return start;
        }

        @Override
        public int length() {
            return length;
        }
    }
}
