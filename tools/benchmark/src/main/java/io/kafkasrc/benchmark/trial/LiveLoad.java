package io.kafkasrc.benchmark.trial;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes values of about 100 bytes at a steady rate until closed. Each holds the time at which it was sent. */
final class LiveLoad implements AutoCloseable {
    private static final String PADDING = " ".repeat(85);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final CompletableFuture<Void> writing;
    private volatile boolean closed;

    LiveLoad(Trial trial, int recordsPerSecond, int lingerMillis) {
        Map<String, Object> config = new HashMap<>(trial.order().properties());
        config.put("linger.ms", lingerMillis);
        config.put("acks", "1");
        String topic = trial.dataset().topics().getFirst();
        writing = CompletableFuture.runAsync(
                () -> write(config, topic, recordsPerSecond), work -> new Thread(work, "live-load").start());
    }

    /** The nanoseconds since this JVM sent the value. */
    static long age(String value) {
        return System.nanoTime() - Long.parseLong(value, 0, value.indexOf(' '), 10);
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that fails is one that the job does not count.
    private void write(Map<String, Object> config, String topic, int recordsPerSecond) {
        try (KafkaProducer<String, String> producer =
                new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            int partitions = producer.partitionsFor(topic).size();
            Stopwatch running = new Stopwatch();
            long sent = 0;
            for (int tick = 0; !closed; tick++) {
                for (double due = running.millis() * recordsPerSecond / 1e3; sent < due; sent++) {
                    producer.send(new ProducerRecord<>(topic, tick % partitions, null, System.nanoTime() + PADDING));
                }
                LockSupport.parkNanos(TICK_NANOS);
            }
        }
    }
}
