package io.kafkasrc.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.SourceException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Copies bad records to the dead-letter topic, with headers that say where each came from and what was wrong. */
final class DeadLetters implements AutoCloseable {
    private static final String HEADER_PREFIX = "kafkasrc.";

    private final String topic;
    private final ClientProperties client;
    private final Cluster cluster;
    private final AtomicReference<@Nullable SourceException> failure = new AtomicReference<>();
    private @Nullable Producer<byte[], byte[]> producer;

    DeadLetters(String topic, ClientProperties client, Cluster cluster) {
        this.topic = topic;
        this.client = client;
        this.cluster = cluster;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
    void send(RecordView record, String cause) {
        rethrowFailure();
        Headers headers = record.headers();
        addHeader(headers, "topic", record.topic());
        addHeader(headers, "partition", record.partition());
        addHeader(headers, "offset", record.offset());
        addHeader(headers, "timestamp", record.timestamp());
        addHeader(headers, "error", cause);
        String origin = record.topic() + "-" + record.partition() + " at offset " + record.offset();
        // The letter is stamped now: under its old timestamp, retention could delete it at once.
        ProducerRecord<byte[], byte[]> letter = new ProducerRecord<>(
                topic,
                null,
                RecordView.Bytes.copyOrNull(record.key()),
                RecordView.Bytes.copyOrNull(record.value()),
                headers);
        producer().send(letter, (written, error) -> {
            if (error != null) {
                failure.compareAndSet(
                        null,
                        new SourceException(
                                "The bad record in " + origin + " could not be written to the dead-letter topic '"
                                        + topic + "': " + error.getMessage(),
                                error));
            }
        });
    }

    private static void addHeader(Headers headers, String name, Object value) {
        headers.add(HEADER_PREFIX + name, value.toString().getBytes(UTF_8));
    }

    private Producer<byte[], byte[]> producer() {
        if (producer == null) {
            requireTopic();
            Map<String, Object> config = client.load().forProducer("dead-letters");
            config.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
            config.put(ProducerConfig.ACKS_CONFIG, "all");
            // An outage is waited out, and any record that could be read can be written.
            config.putIfAbsent(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
            config.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, (long) Integer.MAX_VALUE);
            config.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.MAX_VALUE);
            producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        }
        return producer;
    }

    /** A producer would create a missing topic, or wait for it for ever. */
    private void requireTopic() {
        TopicInfo found = cluster.describe(List.of(topic)).values().get(topic);
        if (found != null && !found.exists()) {
            throw new SourceException("The dead-letter topic '" + topic
                    + "' does not exist. Create it, or correct 'scan.dead-letter.topic' (setDeadLetterTopic).");
        }
    }

    void flush() {
        if (producer != null) {
            producer.flush();
        }
        rethrowFailure();
    }

    private void rethrowFailure() {
        SourceException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
    }

    @Override
    public void close() {
        if (producer != null) {
            // Whatever a checkpoint or the end of the input has passed was flushed then.
            producer.close(Duration.ZERO);
        }
    }
}
