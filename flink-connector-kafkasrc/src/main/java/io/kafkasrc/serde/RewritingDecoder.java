package io.kafkasrc.serde;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Deserializer;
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
    private final Map<String, Object> config;
    private final @Nullable Class<? extends Deserializer<byte[]>> keyClass;
    private final @Nullable Class<? extends Deserializer<byte[]>> valueClass;

    private transient @Nullable Deserializer<byte[]> keys;
    private transient @Nullable Deserializer<byte[]> values;

    private RewritingDecoder(RecordDecoder<T> decoder, Map<String, Object> config) {
        this.decoder = decoder;
        this.config = new HashMap<>(config);
        this.keyClass = KafkaDeserializers.rewriter(config, true);
        this.valueClass = KafkaDeserializers.rewriter(config, false);
    }

    /** {@code decoder} behind the deserializers of {@code properties}; itself if they name none that changes bytes. */
    public static <T> RecordDecoder<T> around(RecordDecoder<T> decoder, Map<String, Object> properties) {
        RewritingDecoder<T> rewriting = new RewritingDecoder<>(decoder, properties);
        return rewriting.keyClass == null && rewriting.valueClass == null ? decoder : rewriting;
    }

    @Override
    public void open(InitializationContext context) throws Exception {
        keys = keyClass == null ? null : KafkaDeserializers.ofConsumer(keyClass, config, true, context);
        values = valueClass == null ? null : KafkaDeserializers.ofConsumer(valueClass, config, false, context);
        decoder.open(context);
    }

    @Override
    public void decode(RecordView record, Collector<T> out) throws Exception {
        Headers headers = record.headers();
        RecordView.Bytes key = rewrite(keys, record.topic(), headers, record.key());
        RecordView.Bytes value = rewrite(values, record.topic(), headers, record.value());
        decoder.decode(new Rewritten(record, key, value, headers), out);
    }

    private static RecordView.@Nullable Bytes rewrite(
            @Nullable Deserializer<byte[]> rewriter, String topic, Headers headers, RecordView.@Nullable Bytes bytes) {
        if (rewriter == null || bytes == null) {
            return bytes;
        }
        byte[] rewritten = rewriter.deserialize(topic, headers, bytes.toByteArray());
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
