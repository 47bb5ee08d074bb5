package io.kafkasrc.benchmark.job;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Sources of Apache's connector. Its types share their simple names with ours, and nothing else. */
final class ApacheSources {
    private ApacheSources() {}

    static <T> Source<T, ?, ?> of(Read read, KafkaRecordDeserializationSchema<T> schema) {
        KafkaSourceBuilder<T> builder = KafkaSource.<T>builder()
                .setDeserializer(schema)
                .setTopics(read.dataset().topics())
                .setProperties(read.toProperties());
        if (read.extent() == Read.Extent.BOUNDED) {
            builder.setBounded(OffsetsInitializer.latest());
        } else if (read.extent() == Read.Extent.NEW_RECORDS) {
            builder.setStartingOffsets(OffsetsInitializer.latest());
        }
        return builder.build();
    }

    static <T> Source<T, ?, ?> valueOnly(Read read, DeserializationSchema<T> schema) {
        return of(read, KafkaRecordDeserializationSchema.valueOnly(schema));
    }

    static Source<String, ?, ?> kafkaDeserializer(Read read) {
        return of(read, KafkaRecordDeserializationSchema.valueOnly(StringDeserializer.class));
    }
}
