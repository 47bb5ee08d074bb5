package io.kafkasrc.api;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.Charset;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads record values with a Flink {@link DeserializationSchema}. */
final class FlinkSchemaAdapter<T> implements KafkaRecordDeserializationSchema<T> {
    private static final long serialVersionUID = 1L;

    private final DeserializationSchema<T> schema;

    /** Set when the schema is known to do nothing but decode text, which needs no copy of the bytes. */
    private transient @Nullable Charset textCharset;

    FlinkSchemaAdapter(DeserializationSchema<T> schema) {
        this.schema = requireNonNull(schema, "the deserialization schema is null");
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        schema.open(context);
        if (schema.getClass() == SimpleStringSchema.class) {
            textCharset = ((SimpleStringSchema) schema).getCharset();
        }
    }

    @Override
    @SuppressWarnings("unchecked") // T is String when there is a charset.
    public void decode(RecordView record, Collector<T> out) throws IOException {
        RecordView.Bytes value = record.value();
        if (textCharset != null && value != null) {
            out.collect((T) value.toString(textCharset));
        } else {
            deserializeValue(RecordView.Bytes.copyOrNull(value), out);
        }
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) throws IOException {
        deserializeValue(record.value(), out);
    }

    private void deserializeValue(byte @Nullable [] value, Collector<T> out) throws IOException {
        if (value == null && textCharset != null) {
            return;
        }
        try {
            schema.deserialize(value, out);
        } catch (NullPointerException | IllegalArgumentException e) {
            // Some schemas give tombstones a meaning, so each is asked. These two are how the others refuse null.
            if (value != null) {
                throw e;
            }
        }
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return schema.getProducedType();
    }
}
