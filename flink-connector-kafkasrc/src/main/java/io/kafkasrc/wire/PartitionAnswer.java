package io.kafkasrc.wire;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;
import org.jspecify.annotations.Nullable;

/**
 * What a broker said about one partition in a fetch.
 *
 * @param logStart the offset of the log's first record, or negative if the broker did not say
 * @param highWatermark the end of the replicated log, or negative if the broker did not say
 * @param lastStable the first offset of the oldest open transaction, else the high watermark
 * @param batches a range of the receive buffer, perhaps empty; its last batch can be cut off
 * @param divergedAt where the leader's log stops agreeing with what was read, or null
 * @param preferredReplica the broker to fetch from instead, or null
 */
public record PartitionAnswer(
        Outcome outcome,
        long logStart,
        long highWatermark,
        long lastStable,
        ByteBuffer batches,
        List<Aborted> aborted,
        @Nullable Long divergedAt,
        @Nullable Integer preferredReplica) {

    private static final ByteBuffer NO_BATCHES = ByteBuffer.allocate(0);
    private static final Method RECORDS = Linker.link(() -> FetchResponseData.PartitionData.class.getMethod("records"));
    private static final Method BUFFER =
            Linker.link(() -> Linker.recordClass("MemoryRecords").getMethod("buffer"));

    /** A transaction that began at {@code firstOffset} and was aborted. */
    public record Aborted(long producerId, long firstOffset) {}

    static PartitionAnswer of(FetchResponseData.PartitionData data) {
        ByteBuffer batches = Linker.link(() -> {
            Object records = RECORDS.invoke(data);
            return records == null ? NO_BATCHES : (ByteBuffer) BUFFER.invoke(records);
        });
        List<Aborted> aborted = new ArrayList<>();
        if (data.abortedTransactions() != null) {
            data.abortedTransactions()
                    .forEach(transaction ->
                            aborted.add(new Aborted(transaction.producerId(), transaction.firstOffset())));
        }
        return new PartitionAnswer(
                Outcome.of(data.errorCode()),
                data.logStartOffset(),
                data.highWatermark(),
                data.lastStableOffset() >= 0 ? data.lastStableOffset() : data.highWatermark(),
                batches,
                aborted,
                data.divergingEpoch().epoch() >= 0 ? data.divergingEpoch().endOffset() : null,
                data.preferredReadReplica() >= 0 ? data.preferredReadReplica() : null);
    }

    /** An error, and nothing else. */
    static PartitionAnswer of(Outcome error) {
        return new PartitionAnswer(error, -1, -1, -1, NO_BATCHES, List.of(), null, null);
    }

    /** What a later answer means by leaving this partition out: the same marks, and no batches. */
    PartitionAnswer unchanged() {
        return new PartitionAnswer(Outcome.OK, logStart, highWatermark, lastStable, NO_BATCHES, List.of(), null, null);
    }
}
