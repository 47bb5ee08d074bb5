package io.kafkasrc.benchmark.data;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Topics of equal layout. Everything about them follows from these values, so a trial need not ask the broker.
 *
 * @param payload what the records hold
 * @param roughRecords records per topic, before rounding to whole batches
 * @param weights each partition's share of the records; all partitions cover the same {@link #SPAN} of time
 * @param codec Kafka's {@code compression.type}
 * @param batchBytes the size of a batch before compression; a batch holds at least one record
 * @param transactional whether batches come in transactions, some of them aborted
 * @param topicCount the number of topics
 */
public record Dataset(
        Payload payload,
        long roughRecords,
        List<Integer> weights,
        String codec,
        int batchBytes,
        boolean transactional,
        int topicCount) {
    public static final long START_MILLIS =
            Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    public static final Duration SPAN = Duration.ofMinutes(12);

    static final int BATCHES_PER_TRANSACTION = 8;
    static final int TRANSACTIONS_PER_ABORT = 10;

    private static final int RECORD_OVERHEAD_BYTES = 9;
    private static final int SAMPLE_DIVISOR = 50;

    /** One topic of 8 equal partitions, in uncompressed batches of 16 KB. */
    public static Dataset of(Payload payload, long records) {
        return new Dataset(payload, records, Collections.nCopies(8, 1), "none", 16 * 1024, false, 1);
    }

    public Dataset partitions(int count) {
        return weighted(Collections.nCopies(count, 1));
    }

    public Dataset weighted(List<Integer> shares) {
        return new Dataset(payload, roughRecords, shares, codec, batchBytes, transactional, topicCount);
    }

    public Dataset compressed(String type) {
        return new Dataset(payload, roughRecords, weights, type, batchBytes, transactional, topicCount);
    }

    public Dataset oneRecordPerBatch() {
        return new Dataset(payload, roughRecords, weights, codec, 1, transactional, topicCount);
    }

    public Dataset inTransactions() {
        return new Dataset(payload, roughRecords, weights, codec, batchBytes, true, topicCount);
    }

    public Dataset times(int topics) {
        return new Dataset(payload, roughRecords, weights, codec, batchBytes, transactional, topics);
    }

    public Dataset shrunk(int divisor) {
        return new Dataset(payload, roughRecords / divisor, weights, codec, batchBytes, transactional, topicCount);
    }

    /** One smaller topic of the same kind, for checksums. */
    public Dataset sample() {
        return shrunk(SAMPLE_DIVISOR).times(1);
    }

    /** Names that differ whenever the contents do. */
    public List<String> topics() {
        String name = "%s-%d-%s-%x-%d%s"
                .formatted(
                        payload.name(),
                        roughRecords,
                        codec,
                        weights.hashCode(),
                        batchBytes,
                        transactional ? "-tx" : "");
        return IntStream.range(0, topicCount).mapToObj(i -> name + "-t" + i).toList();
    }

    public int partitions() {
        return weights.size();
    }

    /** The records written to a partition, aborted ones included. */
    public long records(int partition) {
        return batches(partition) * recordsPerBatch();
    }

    /** The records of one topic that a {@code read_committed} reader gets. */
    public long committedRecords() {
        return IntStream.range(0, partitions())
                .mapToLong(partition -> (batches(partition) - abortedBatches(partition)) * recordsPerBatch())
                .sum();
    }

    int recordsPerBatch() {
        return Math.max(1, batchBytes / (payload.bytes() + RECORD_OVERHEAD_BYTES));
    }

    long batches(int partition) {
        long totalWeight = weights.stream().mapToLong(Integer::longValue).sum();
        long batches = Math.max(1, roughRecords * weights.get(partition) / totalWeight / recordsPerBatch());
        int unit = transactional ? BATCHES_PER_TRANSACTION : 1;
        return (batches + unit - 1) / unit * unit;
    }

    private long abortedBatches(int partition) {
        long transactions = transactional ? batches(partition) / BATCHES_PER_TRANSACTION : 0;
        return transactions / TRANSACTIONS_PER_ABORT * BATCHES_PER_TRANSACTION;
    }
}
