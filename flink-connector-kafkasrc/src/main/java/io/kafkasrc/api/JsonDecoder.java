package io.kafkasrc.api;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Reads each record's value as JSON into a POJO or a Java record.
 *
 * <p>As in SQL, unknown fields are skipped, missing ones are null (zero for a primitive), and a tombstone or an empty
 * value gives nothing. So does the document {@code null}. The result is Jackson's, so its annotations apply, and
 * {@code java.time} types are read from ISO-8601 text.
 *
 * @param <T> the type of the values
 */
public final class JsonDecoder<T> implements RecordDecoder<T> {
    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private transient @Nullable JsonBinding<T> binding;

    private JsonDecoder(Class<T> type) {
        this.type = type;
    }

    /**
     * A decoder for the given class.
     *
     * @throws IllegalArgumentException if the class has annotations from another copy of Jackson, such as Flink's
     */
    public static <T> JsonDecoder<T> of(Class<T> type) {
        JsonDecoder<T> decoder = new JsonDecoder<>(type);
        decoder.binding = new JsonBinding<>(type);
        return decoder;
    }

    @Override
    public void open(InitializationContext context) {
        binding = new JsonBinding<>(type);
    }

    @Override
    public void decode(RecordView record, Collector<T> out) throws IOException {
        RecordView.Bytes value = record.value();
        if (value == null || value.length() == 0) {
            return;
        }
        T decoded = requireNonNull(binding, "not open").read(value.array(), value.offset(), value.length());
        if (decoded != null) {
            out.collect(decoded);
        }
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return TypeInformation.of(type);
    }
}
