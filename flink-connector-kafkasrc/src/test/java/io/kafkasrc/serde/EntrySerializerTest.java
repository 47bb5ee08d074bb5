package io.kafkasrc.serde;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.AbstractMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntrySerializerTest {
    private final TypeSerializer<Map.Entry<String, Long>> serializer = serializerOf(Types.LONG);

    private static <V> TypeSerializer<Map.Entry<String, V>> serializerOf(TypeInformation<V> values) {
        return new EntryTypeInfo<>(Types.STRING, values).createSerializer(new SerializerConfigImpl());
    }

    @ParameterizedTest
    @CsvSource({"a,1", ",1", "a,", ","})
    void entryIsReadBackByTheSerializerOfAStoredSnapshot(String key, Long value) throws IOException {
        Map.Entry<String, Long> entry = new AbstractMap.SimpleEntry<>(key, value);
        DataOutputSerializer out = new DataOutputSerializer(16);
        serializer.serialize(entry, out);

        assertThat(storedSnapshot().restoreSerializer().deserialize(new DataInputDeserializer(out.getCopyOfBuffer())))
                .isEqualTo(entry);
        assertThat(serializer.copy(entry)).isEqualTo(entry);
    }

    @Test
    void storedSnapshotFitsOnlyTheSameTypes() throws IOException {
        assertThat(serializer
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(storedSnapshot())
                        .isCompatibleAsIs())
                .isTrue();
        assertThat(serializerOf(Types.INT)
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(stored(serializer))
                        .isIncompatible())
                .isTrue();
    }

    private TypeSerializerSnapshot<Map.Entry<String, Long>> storedSnapshot() throws IOException {
        return stored(serializer);
    }

    private static <T> TypeSerializerSnapshot<T> stored(TypeSerializer<?> writer) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        TypeSerializerSnapshot.writeVersionedSnapshot(out, writer.snapshotConfiguration());
        return TypeSerializerSnapshot.readVersionedSnapshot(
                new DataInputDeserializer(out.getCopyOfBuffer()), EntrySerializerTest.class.getClassLoader());
    }
}
