package io.kafkasrc.serde;

import java.io.IOException;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.CompositeTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Writes an entry as key and value, each behind a flag that says whether it is there.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
@SuppressWarnings("NullAway") // Entries hold nulls, whatever their type arguments.
public final class EntrySerializer<K, V> extends TypeSerializer<Map.Entry<K, V>> {
    private static final long serialVersionUID = 1L;

    private final TypeSerializer<K> keys;
    private final TypeSerializer<V> values;

    EntrySerializer(TypeSerializer<K> keys, TypeSerializer<V> values) {
        this.keys = keys;
        this.values = values;
    }

    @Override
    public void serialize(Map.Entry<K, V> entry, DataOutputView out) throws IOException {
        write(keys, entry.getKey(), out);
        write(values, entry.getValue(), out);
    }

    private static <X> void write(TypeSerializer<X> serializer, @Nullable X part, DataOutputView out)
            throws IOException {
        out.writeBoolean(part != null);
        if (part != null) {
            serializer.serialize(part, out);
        }
    }

    @Override
    public Map.Entry<K, V> deserialize(DataInputView in) throws IOException {
        K key = in.readBoolean() ? keys.deserialize(in) : null;
        V value = in.readBoolean() ? values.deserialize(in) : null;
        return new AbstractMap.SimpleImmutableEntry<>(key, value);
    }

    @Override
    public Map.Entry<K, V> deserialize(Map.Entry<K, V> reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public Map.Entry<K, V> copy(Map.Entry<K, V> entry) {
        return new AbstractMap.SimpleImmutableEntry<>(
                entry.getKey() == null ? null : keys.copy(entry.getKey()),
                entry.getValue() == null ? null : values.copy(entry.getValue()));
    }

    @Override
    public Map.Entry<K, V> copy(Map.Entry<K, V> entry, Map.Entry<K, V> reuse) {
        return copy(entry);
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public Map.Entry<K, V> createInstance() {
        return new AbstractMap.SimpleImmutableEntry<>(null, null);
    }

    @Override
    public TypeSerializer<Map.Entry<K, V>> duplicate() {
        return new EntrySerializer<>(keys.duplicate(), values.duplicate());
    }

    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntrySerializer<?, ?> that && keys.equals(that.keys) && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keys, values);
    }

    @Override
    public TypeSerializerSnapshot<Map.Entry<K, V>> snapshotConfiguration() {
        return new Snapshot<>(this);
    }

    /** Stored with state that holds entries, under this class name, so it must not move. */
    public static final class Snapshot<K, V>
            extends CompositeTypeSerializerSnapshot<Map.Entry<K, V>, EntrySerializer<K, V>> {

        /** For Flink, at restore. */
        public Snapshot() {}

        Snapshot(EntrySerializer<K, V> serializer) {
            super(serializer);
        }

        @Override
        protected int getCurrentOuterSnapshotVersion() {
            return 1;
        }

        @Override
        protected TypeSerializer<?>[] getNestedSerializers(EntrySerializer<K, V> serializer) {
            return new TypeSerializer<?>[] {serializer.keys, serializer.values};
        }

        @Override
        @SuppressWarnings("unchecked")
        protected EntrySerializer<K, V> createOuterSerializerWithNestedSerializers(TypeSerializer<?>[] nested) {
            return new EntrySerializer<>((TypeSerializer<K>) nested[0], (TypeSerializer<V>) nested[1]);
        }
    }
}
