package io.kafkasrc.serde;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordView;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The deserializer that consumer properties name for keys, or for values, used as {@code KafkaConsumer} would use it.
 *
 * @param <T> the type of its results
 */
public final class NamedDeserializer<T> implements Serializable, AutoCloseable {
    private static final long serialVersionUID = 1L;

    private final Class<? extends Deserializer<T>> type;
    private final Map<String, Object> properties;
    private final boolean isKey;

    /** Whether it is known to do nothing but decode UTF-8, which needs no copy of the bytes. */
    private final boolean plainText;

    private transient @Nullable Deserializer<T> deserializer;

    /** Checks that the properties name one. */
    public NamedDeserializer(Map<String, Object> properties, boolean isKey) {
        this.type = KafkaDeserializers.named(properties, isKey);
        this.properties = new HashMap<>(properties);
        this.isKey = isKey;
        plainText = type.equals(StringDeserializer.class)
                && properties.keySet().stream().noneMatch(name -> name.endsWith("deserializer.encoding"));
    }

    /** Creates and configures it, on the TaskManager. */
    public void open(InitializationContext context) {
        deserializer = KafkaDeserializers.ofConsumer(type, properties, isKey, context);
    }

    /** The record's key or value; null if it has none. */
    @SuppressWarnings("unchecked") // T is String for plain text.
    public @Nullable T read(RecordView record, Headers headers) {
        RecordView.Bytes bytes = isKey ? record.key() : record.value();
        if (bytes == null) {
            return null;
        }
        return plainText
                ? (T) bytes.toString(StandardCharsets.UTF_8)
                : requireNonNull(deserializer, "not open").deserialize(record.topic(), headers, bytes.toByteArray());
    }

    @Override
    public void close() {
        if (deserializer != null) {
            deserializer.close();
        }
    }
}
