package io.kafkasrc.serde;

import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Flink's type for a {@link Map.Entry} whose key and value can be null. Without it Flink would fall back to Kryo.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class EntryTypeInfo<K, V> extends TypeInformation<Map.Entry<K, V>> {
    private static final long serialVersionUID = 1L;

    private final TypeInformation<K> key;
    private final TypeInformation<V> value;

    /** The type of entries of these two types. */
    public EntryTypeInfo(TypeInformation<K> key, TypeInformation<V> value) {
        this.key = key;
        this.value = value;
    }

    @Override
    public TypeSerializer<Map.Entry<K, V>> createSerializer(SerializerConfig config) {
        return new EntrySerializer<>(key.createSerializer(config), value.createSerializer(config));
    }

    /** Flink 1.20 needs this form too. */
    @Override
    @SuppressWarnings("deprecation")
    public TypeSerializer<Map.Entry<K, V>> createSerializer(ExecutionConfig config) {
        return createSerializer(config.getSerializerConfig());
    }

    @Override
    @SuppressWarnings("unchecked")
    public Class<Map.Entry<K, V>> getTypeClass() {
        return (Class<Map.Entry<K, V>>) (Class<?>) Map.Entry.class;
    }

    @Override
    public Map<String, TypeInformation<?>> getGenericParameters() {
        return Map.of("K", key, "V", value);
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof EntryTypeInfo;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntryTypeInfo<?, ?> that && key.equals(that.key) && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, value);
    }

    @Override
    public String toString() {
        return "Entry<" + key + ", " + value + ">";
    }
}
