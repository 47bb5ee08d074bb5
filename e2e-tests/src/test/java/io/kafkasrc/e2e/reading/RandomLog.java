package io.kafkasrc.e2e.reading;

import io.kafkasrc.e2e.TestKafka;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Fills a topic with a seeded mix of everything that a log can hold. Closing it aborts the transactions left open. */
final class RandomLog implements AutoCloseable {
    static final int PARTITIONS = 3;
    private static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
    private static final int HUGE_BYTES = 3 << 20;

    final String topic;
    final boolean compacted;
    private final TestKafka kafka;
    private final Random random;
    private final List<Producer<byte[], byte[]>> plain = new ArrayList<>();
    private final List<Producer<byte[], byte[]>> transactional = new ArrayList<>();
    private final Set<Producer<byte[], byte[]>> open = new LinkedHashSet<>();

    RandomLog(TestKafka kafka, Random random, boolean compacted, boolean logAppendTime) {
        this.kafka = kafka;
        this.random = random;
        this.compacted = compacted;
        Map<String, String> config = new HashMap<>();
        config.put("max.message.bytes", Integer.toString(2 * HUGE_BYTES));
        config.put("message.timestamp.type", logAppendTime ? "LogAppendTime" : "CreateTime");
        if (compacted) {
            config.putAll(
                    Map.of("cleanup.policy", "compact", "min.cleanable.dirty.ratio", "0.001", "segment.ms", "300"));
        }
        topic = kafka.newTopic("random", PARTITIONS, config);
        for (String codec : CODECS) {
            plain.add(producer(codec, null));
        }
        for (int i = 0; i < 3; i++) {
            transactional.add(producer(pick(CODECS), topic + "-" + i));
            transactional.get(i).initTransactions();
        }
    }

    private Producer<byte[], byte[]> producer(String codec, String transactionalId) {
        Map<String, Object> config = new HashMap<>(Map.of(
                "compression.type",
                codec,
                "linger.ms",
                50,
                "batch.size",
                pick(List.of(0, 400, 16_384, 200_000)),
                "max.request.size",
                2 * HUGE_BYTES,
                "retry.backoff.ms",
                10));
        if (transactionalId != null) {
            config.put("transactional.id", transactionalId);
            config.put("transaction.timeout.ms", 600_000);
        }
        return kafka.producer(config);
    }

    void write(int steps) {
        for (int step = 0; step < steps; step++) {
            boolean inTransaction = random.nextBoolean();
            Producer<byte[], byte[]> producer = pick(inTransaction ? transactional : plain);
            if (inTransaction && open.add(producer)) {
                producer.beginTransaction();
            }
            for (int i = random.nextInt(60); i >= 0; i--) {
                producer.send(record());
            }
            producer.flush();
            if (inTransaction && random.nextBoolean()) {
                end(producer, random.nextBoolean());
            }
        }
    }

    void endTransactions() {
        List.copyOf(open).forEach(producer -> end(producer, random.nextBoolean()));
    }

    /** Makes sure that a transaction is open, with records of others behind it. */
    void leaveTransactionOpen() {
        if (open.add(transactional.get(0))) {
            transactional.get(0).beginTransaction();
        }
        for (Producer<byte[], byte[]> producer : List.of(transactional.get(0), pick(plain))) {
            IntStream.range(0, 10).forEach(i -> producer.send(record()));
            producer.flush();
        }
    }

    private void end(Producer<byte[], byte[]> producer, boolean commit) {
        open.remove(producer);
        if (commit) {
            producer.commitTransaction();
        } else {
            producer.abortTransaction();
        }
    }

    private ProducerRecord<byte[], byte[]> record() {
        byte[] key = compacted || random.nextBoolean()
                ? TestKafka.bytes("k".repeat(random.nextInt(3)) + random.nextInt(150))
                : random.nextBoolean() ? null : new byte[0];
        List<Header> headers = new ArrayList<>();
        while (random.nextInt(3) == 0) {
            headers.add(new RecordHeader(pick(List.of("", "a", "größe")), payload(20)));
        }
        long timestamp = System.currentTimeMillis()
                - (random.nextInt(10) == 0 ? random.nextLong(1L << 40) : random.nextInt(1000));
        return new ProducerRecord<>(
                topic,
                random.nextInt(PARTITIONS),
                timestamp,
                key,
                payload(random.nextInt(700) == 0 ? HUGE_BYTES : pick(List.of(1, 30, 300, 20_000))),
                headers);
    }

    private byte[] payload(int maxSize) {
        if (random.nextInt(10) == 0) {
            return null;
        }
        byte[] bytes = new byte[random.nextInt(maxSize)];
        if (random.nextBoolean()) {
            random.nextBytes(bytes);
        }
        return bytes;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public void close() {
        List.copyOf(open).forEach(producer -> end(producer, false));
        Stream.concat(plain.stream(), transactional.stream()).forEach(Producer::close);
        kafka.deleteTopic(topic);
    }
}
