package io.kafkasrc.benchmark.job;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.KafkaSources;
import io.kafkasrc.api.KafkaDeserializationSchema;
import io.kafkasrc.api.KafkaRecordDeserializationSchema;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Sources of this project's connector. */
final class OurSources {
    private OurSources() {}

    static <T> Source<T, ?, ?> of(Read read, RecordDecoder<T> decoder) {
        KafkaSourceBuilder<T> builder = KafkaSource.<T>builder()
                .setProperties(read.toProperties())
                .setTopics(read.dataset().topics())
                .setDecoder(decoder);
        return switch (read.extent()) {
            case ENDLESS -> builder.build();
            case BOUNDED -> builder.setBounded(OffsetsInitializer.latest()).build();
            case NEW_RECORDS ->
                builder.setStartingOffsets(OffsetsInitializer.latest()).build();
        };
    }

    static <T> Source<T, ?, ?> valueOnly(Read read, DeserializationSchema<T> schema) {
        return of(read, KafkaRecordDeserializationSchema.valueOnly(schema));
    }

    static Source<String, ?, ?> kafkaDeserializer(Read read) {
        return of(read, KafkaRecordDeserializationSchema.valueOnly(StringDeserializer.class));
    }

    static Source<String, ?, ?> legacySchema(Read read) {
        return of(read, KafkaRecordDeserializationSchema.of(new LegacySchema()));
    }

    static Source<String, ?, ?> recordDecoder(Read read) {
        return of(read, new TextDecoder());
    }

    static Source<Map.Entry<String, String>, ?, ?> entries(Read read) {
        return KafkaSources.kafka(stringProperties(read), topics(read));
    }

    static Source<String, ?, ?> projection(Read read) {
        return KafkaSources.kafka(stringProperties(read), new ValueProjection(), topics(read));
    }

    private static Properties stringProperties(Read read) {
        Properties properties = read.toProperties();
        // These sources start at the group's commits, and every pass must start at the first record.
        properties.remove("group.id");
        properties.put("auto.offset.reset", "earliest");
        properties.put("key.deserializer", StringDeserializer.class.getName());
        properties.put("value.deserializer", StringDeserializer.class.getName());
        return properties;
    }

    private static String[] topics(Read read) {
        return read.dataset().topics().toArray(String[]::new);
    }

    private record ValueProjection() implements KafkaSources.Projection<String, String, String> {
        @Override
        public String apply(ConsumerRecord<String, String> record) {
            return record.value();
        }
    }

    private record LegacySchema() implements KafkaDeserializationSchema<String> {
        @Override
        public String deserialize(ConsumerRecord<byte[], byte[]> record) {
            return new String(record.value(), StandardCharsets.UTF_8);
        }

        @Override
        public boolean isEndOfStream(String next) {
            return false;
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }

    private record TextDecoder() implements RecordDecoder<String> {
        @Override
        public void decode(RecordView record, Collector<String> out) {
            out.collect(Objects.requireNonNull(record.value()).toString(StandardCharsets.UTF_8));
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
