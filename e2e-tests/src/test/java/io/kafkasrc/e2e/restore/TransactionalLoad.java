package io.kafkasrc.e2e.restore;

import io.kafkasrc.broker.Patience;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Producers that write to all partitions until closed, and abort one transaction in four. None stays open. */
final class TransactionalLoad implements AutoCloseable {
    private static final Duration PACE = Duration.ofMillis(40);

    private final TestKafka kafka;
    private final List<String> topics;
    private final List<Thread> threads;
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong sequence = new AtomicLong();
    private volatile boolean closing;

    TransactionalLoad(TestKafka kafka, List<String> topics, int producers) {
        this.kafka = kafka;
        this.topics = topics;
        threads = IntStream.range(0, producers)
                .mapToObj(seed -> new Thread(() -> produce(new Random(seed)), "load-" + seed))
                .toList();
        threads.forEach(thread -> thread.setDaemon(true));
        threads.forEach(Thread::start);
    }

    /** A producer that a fault has fenced or broken is replaced, which also ends its transaction. */
    private void produce(Random random) {
        Map<String, Object> config = Map.of(
                "transactional.id",
                TestKafka.uniqueName("load"),
                "metadata.max.age.ms",
                1000,
                "max.block.ms",
                15_000,
                "retry.backoff.ms",
                20,
                "batch.size",
                1024);
        for (boolean done = false; !done; ) {
            KafkaProducer<byte[], byte[]> producer = kafka.producer(config);
            try {
                producer.initTransactions();
                while (!closing) {
                    transact(producer, random);
                }
                done = true;
            } catch (KafkaException | IllegalStateException e) {
                LockSupport.parkNanos(PACE.toNanos());
            } finally {
                producer.close(Duration.ofSeconds(1));
            }
        }
    }

    private void transact(KafkaProducer<byte[], byte[]> producer, Random random) {
        producer.beginTransaction();
        for (int left = 1 + random.nextInt(600); left > 0; left--) {
            String topic = topics.get(random.nextInt(topics.size()));
            int partition = random.nextInt(producer.partitionsFor(topic).size());
            producer.send(
                    new ProducerRecord<>(topic, partition, null, TestKafka.bytes("v" + sequence.incrementAndGet())));
        }
        producer.flush();
        LockSupport.parkNanos(PACE.toNanos());
        if (random.nextInt(4) == 0) {
            producer.abortTransaction();
        } else {
            producer.commitTransaction();
            commits.incrementAndGet();
        }
    }

    /** Waits until a transaction that begins after this call has been committed. */
    void awaitCommit() {
        long underWay = commits.get() + threads.size();
        Patience.await("a transaction", () -> commits.get() > underWay);
    }

    @Override
    public void close() throws InterruptedException {
        closing = true;
        for (Thread thread : threads) {
            thread.join(Duration.ofMinutes(1).toMillis());
        }
    }
}
