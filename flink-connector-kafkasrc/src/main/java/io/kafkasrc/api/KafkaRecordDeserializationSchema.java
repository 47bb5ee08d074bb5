package io.kafkasrc.api;

import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Makes zero or more values from a copy of each record. {@link RecordDecoder} does the same without the copy.
 *
 * @param <T> the type of the values
 */
public interface KafkaRecordDeserializationSchema<T> extends RecordDecoder<T> {

    /** Deserializes one record. */
    void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) throws IOException;

    @Override
    default void decode(RecordView record, Collector<T> out) throws IOException {
        deserialize(record.toConsumerRecord(), out);
    }

    /**
     * Reads values with a Flink schema. A tombstone is offered to the schema as null, and gives no value if the schema
     * cannot take null.
     */
    static <V> KafkaRecordDeserializationSchema<V> valueOnly(DeserializationSchema<V> schema) {
        return new FlinkSchemaAdapter<>(schema);
    }

    /** Reads values with a Kafka deserializer, which also sees the headers. A null result gives no value. */
    static <V> KafkaRecordDeserializationSchema<V> valueOnly(Class<? extends Deserializer<V>> deserializer) {
        return valueOnly(deserializer, Map.of());
    }

    /** As {@link #valueOnly(Class)}, with the deserializer's configuration. */
    static <V, D extends Deserializer<V>> KafkaRecordDeserializationSchema<V> valueOnly(
            Class<D> deserializer, Map<String, String> config) {
        return new KafkaDeserializerAdapter<>(deserializer, config);
    }

    /** Reads records with a schema that was written for {@code FlinkKafkaConsumer}. */
    static <V> KafkaRecordDeserializationSchema<V> of(KafkaDeserializationSchema<V> schema) {
        return new KafkaSchemaAdapter<>(schema);
    }
}
