package io.kafkasrc.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.SourceException;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;

/** Copies bad records to the dead-letter topic, with headers that say where each came from and what was wrong. */
final class DeadLetters implements AutoCloseable {
    private static final String HEADER_PREFIX = "kafkasrc.";

    private final String topic;
    private final Cluster cluster;
    private final LetterBox box;
    private boolean topicChecked;

    DeadLetters(String topic, ClientProperties client, Cluster cluster) {
        this.topic = topic;
        this.cluster = cluster;
        this.box = new LetterBox(client);
    }

    void send(RecordView record, String cause) {
        if (!topicChecked) {
            requireTopic();
            topicChecked = true;
        }
        Headers headers = record.headers();
        addHeader(headers, "topic", record.topic());
        addHeader(headers, "partition", record.partition());
        addHeader(headers, "offset", record.offset());
        addHeader(headers, "timestamp", record.timestamp());
        addHeader(headers, "error", cause);
        // The letter is stamped now: under its old timestamp, retention could delete it at once.
        ProducerRecord<byte[], byte[]> letter = new ProducerRecord<>(
                topic,
                null,
                RecordView.Bytes.copyOrNull(record.key()),
                RecordView.Bytes.copyOrNull(record.value()),
                headers);
        box.post(letter, record.topic() + "-" + record.partition() + " at offset " + record.offset());
    }

    private static void addHeader(Headers headers, String name, Object value) {
        headers.add(HEADER_PREFIX + name, value.toString().getBytes(UTF_8));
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
        box.flush();
    }

    @Override
    public void close() {
        box.close();
    }
}
