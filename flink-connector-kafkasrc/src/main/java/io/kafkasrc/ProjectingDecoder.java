package io.kafkasrc;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.serde.NamedDeserializer;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.common.header.Headers;

/** Deserializes key and value as {@code KafkaConsumer} would, and emits a projection of the result. */
final class ProjectingDecoder<K, V, T> implements RecordDecoder<T> {
    private static final long serialVersionUID = 1L;

    private final NamedDeserializer<K> keys;
    private final NamedDeserializer<V> values;
    private final KafkaSources.Projection<K, V, T> projection;
    private final TypeInformation<T> type;

    ProjectingDecoder(
            Map<String, Object> config, KafkaSources.Projection<K, V, T> projection, TypeInformation<T> type) {
        this.keys = new NamedDeserializer<>(config, true);
        this.values = new NamedDeserializer<>(config, false);
        this.projection = projection;
        this.type = type;
    }

    @Override
    public void open(InitializationContext context) {
        keys.open(context);
        values.open(context);
    }

    @Override
    public void decode(RecordView record, Collector<T> out) throws Exception {
        Headers headers = record.headers();
        K key = keys.read(record, headers);
        V value = values.read(record, headers);
        T result = projection.apply(record.toConsumerRecord(key, value, headers));
        if (result != null) {
            out.collect(result);
        }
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
