package io.kafkasrc;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.serde.KafkaDeserializers;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Deserializes key and value as {@code KafkaConsumer} would, and emits a projection of the result. */
final class ProjectingDecoder<K, V, T> implements RecordDecoder<T> {
    private static final long serialVersionUID = 1L;

    private final Map<String, Object> config;
    private final Class<? extends Deserializer<K>> keyClass;
    private final Class<? extends Deserializer<V>> valueClass;
    private final KafkaSources.Projection<K, V, T> projection;
    private final TypeInformation<T> type;
    private transient @Nullable Deserializer<K> keys;
    private transient @Nullable Deserializer<V> values;

    ProjectingDecoder(
            Map<String, Object> config, KafkaSources.Projection<K, V, T> projection, TypeInformation<T> type) {
        this.config = config;
        this.keyClass = KafkaDeserializers.named(config, true);
        this.valueClass = KafkaDeserializers.named(config, false);
        this.projection = projection;
        this.type = type;
    }

    @Override
    public void open(InitializationContext context) {
        keys = KafkaDeserializers.ofConsumer(keyClass, config, true, context);
        values = KafkaDeserializers.ofConsumer(valueClass, config, false, context);
    }

    @Override
    public void decode(RecordView record, Collector<T> out) throws Exception {
        Headers headers = record.headers();
        K key = deserialize(requireNonNull(keys), record.topic(), headers, record.key());
        V value = deserialize(requireNonNull(values), record.topic(), headers, record.value());
        T result = projection.apply(record.toConsumerRecord(key, value, headers));
        if (result != null) {
            out.collect(result);
        }
    }

    private static <X> @Nullable X deserialize(
            Deserializer<X> deserializer, String topic, Headers headers, RecordView.@Nullable Bytes bytes) {
        return bytes == null ? null : deserializer.deserialize(topic, headers, bytes.toByteArray());
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(keys, values);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return type;
    }
}
