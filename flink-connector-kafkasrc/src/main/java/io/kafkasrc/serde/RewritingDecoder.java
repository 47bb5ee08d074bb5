package io.kafkasrc.serde;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Passes keys and values through the deserializers from bytes to bytes that the properties name, such as one that
 * decrypts, before the decoder sees them. Apache's connector does the same.
 *
 * @param <T> the type of the decoder's values
 */
public final class RewritingDecoder<T> implements RecordDecoder<T> {
    private static final long serialVersionUID = 1L;

    private final RecordDecoder<T> decoder;
    private final @Nullable NamedDeserializer<byte[]> keys;
    private final @Nullable NamedDeserializer<byte[]> values;

    private RewritingDecoder(RecordDecoder<T> decoder, Map<String, Object> properties) {
        this.decoder = decoder;
        this.keys = KafkaDeserializers.rewriter(properties, true);
        this.values = KafkaDeserializers.rewriter(properties, false);
    }

    /** {@code decoder} behind the deserializers of {@code properties}; itself if they name none that changes bytes. */
    public static <T> RecordDecoder<T> around(RecordDecoder<T> decoder, Map<String, Object> properties) {
        RewritingDecoder<T> rewriting = new RewritingDecoder<>(decoder, properties);
        return rewriting.keys == null && rewriting.values == null ? decoder : rewriting;
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        Stream.of(keys, values).filter(Objects::nonNull).forEach(rewriter -> rewriter.open(context));
        decoder.open(context);
    }

    @Override
    public void decode(RecordView record, Collector<T> out) throws Exception {
        Headers headers = record.headers();
        RecordView.Bytes key = keys == null ? record.key() : whole(keys.read(record, headers));
        RecordView.Bytes value = values == null ? record.value() : whole(values.read(record, headers));
        decoder.decode(new Rewritten(record, key, value, headers), out);
    }

    private static RecordView.@Nullable Bytes whole(byte @Nullable [] rewritten) {
        return rewritten == null ? null : new Range(rewritten, 0, rewritten.length);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(keys, values, decoder::close);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return decoder.getProducedType();
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Range(byte[] array, int offset, int length) implements RecordView.Bytes {}

    private record Rewritten(
            RecordView original, RecordView.@Nullable Bytes key, RecordView.@Nullable Bytes value, Headers headers)
            implements RecordView {
        @Override
        public String topic() {
            return original.topic();
        }

        @Override
        public int partition() {
            return original.partition();
        }

        @Override
        public long offset() {
            return original.offset();
        }

        @Override
        public long timestamp() {
            return original.timestamp();
        }

        @Override
        public TimestampType timestampType() {
            return original.timestampType();
        }

        @Override
        public Optional<Integer> leaderEpoch() {
            return original.leaderEpoch();
        }
    }
}
