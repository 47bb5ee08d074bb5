package io.kafkasrc.e2e.sql;

import static io.kafkasrc.e2e.TestKafka.bytes;

import io.kafkasrc.e2e.TestKafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Fills a new topic on the shared broker. */
final class Log {
    /** An hour before the clocks go back in Berlin, so that local times there repeat. */
    static final long START = 1_729_987_200_000L;

    private final String topic;
    private final List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();

    Log(int partitions) {
        this("sql", partitions);
    }

    Log(String prefix, int partitions) {
        topic = TestKafka.shared().newTopic(prefix, partitions, Map.of("retention.ms", "-1"));
    }

    /** A topic of one partition, without keys. */
    static String of(String... values) {
        Log log = new Log(1);
        for (String value : values) {
            log.add(0, null, value);
        }
        return log.write();
    }

    /** Adds a record that is a second later than the one before. */
    Log add(int partition, String key, String value) {
        return add(partition, START + 1000L * records.size(), key, value);
    }

    /** In keys and values, a single quote stands for a double one. */
    Log add(int partition, long timestamp, String key, String value) {
        records.add(new ProducerRecord<>(topic, partition, timestamp, json(key), json(value)));
        return this;
    }

    Log addBytes(byte[] value) {
        records.add(new ProducerRecord<>(topic, 0, null, value));
        return this;
    }

    /** Adds a header to the last record. */
    Log header(String key, String value) {
        records.get(records.size() - 1).headers().add(key, bytes(value));
        return this;
    }

    /** Returns the topic. */
    String write() {
        TestKafka.shared().produce(records);
        return topic;
    }

    static byte[] json(String text) {
        return text == null ? null : bytes(text.replace('\'', '"'));
    }
}
