package io.kafkasrc.api;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.serde.KafkaDeserializers;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Reads record values with a Kafka {@link Deserializer}. */
final class KafkaDeserializerAdapter<T> implements KafkaRecordDeserializationSchema<T> {
    private static final long serialVersionUID = 1L;

    private final Class<? extends Deserializer<T>> type;
    private final Map<String, String> config;
    private transient @Nullable Deserializer<T> deserializer;

    KafkaDeserializerAdapter(Class<? extends Deserializer<T>> type, Map<String, String> config) {
        this.type = requireNonNull(type, "the deserializer class is null");
        this.config = new HashMap<>(config);
    }

    @Override
    public void open(InitializationContext context) {
        deserializer = KafkaDeserializers.forValues(type, config, context);
    }

    @Override
    public void decode(RecordView record, Collector<T> out) {
        emit(record.topic(), record.headers(), RecordView.Bytes.copyOrNull(record.value()), out);
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) {
        emit(record.topic(), record.headers(), record.value(), out);
    }

    private void emit(String topic, Headers headers, byte @Nullable [] bytes, Collector<T> out) {
        T value = requireNonNull(deserializer, "open() was not called").deserialize(topic, headers, bytes);
        if (value != null) {
            out.collect(value);
        }
    }

    @Override
    public void close() {
        if (deserializer != null) {
            deserializer.close();
        }
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return KafkaDeserializers.producedType(type);
    }
}
