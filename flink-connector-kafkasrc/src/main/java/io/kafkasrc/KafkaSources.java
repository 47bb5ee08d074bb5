package io.kafkasrc;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.DeferredOffsets;
import io.kafkasrc.serde.EntryTypeInfo;
import io.kafkasrc.serde.KafkaDeserializers;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Makes a source from Kafka consumer properties alone.
 *
 * <p>The deserializers are {@code key.deserializer} and {@code value.deserializer}. A job without state starts at the
 * commits of {@code group.id}, and where there is none, at {@code auto.offset.reset}, which is {@code latest} by default
 * as in Kafka.
 */
public final class KafkaSources {
    private KafkaSources() {}

    /** A source of each record's key and value, either of which can be null. */
    @SuppressWarnings("unchecked") // The deserializers named in the properties decide K and V.
    public static <K, V> KafkaSource<Map.Entry<K, V>> kafka(Properties properties, String... topics) {
        Map<String, Object> config = KafkaSourceBuilder.flatten(properties);
        EntryTypeInfo<K, V> type = new EntryTypeInfo<>(
                KafkaDeserializers.producedType(KafkaDeserializers.<K>named(config, true)),
                KafkaDeserializers.producedType(KafkaDeserializers.<V>named(config, false)));
        return build(
                properties,
                new ProjectingDecoder<K, V, Map.Entry<K, V>>(
                        config, record -> new AbstractMap.SimpleImmutableEntry<>(record.key(), record.value()), type),
                topics);
    }

    /**
     * A source of whatever {@code projection} makes of each record; null drops the record. Where Java erases the
     * result type, as for a lambda that returns a tuple, pass the type to {@code fromSource}.
     */
    public static <K, V, T> KafkaSource<T> kafka(
            Properties properties, Projection<K, V, T> projection, String... topics) {
        TypeInformation<T> type = TypeExtractor.getUnaryOperatorReturnType(
                projection, Projection.class, -1, 2, TypeExtractor.NO_INDEX, null, "the projection", true);
        return build(
                properties, new ProjectingDecoder<>(KafkaSourceBuilder.flatten(properties), projection, type), topics);
    }

    private static <T> KafkaSource<T> build(Properties properties, RecordDecoder<T> decoder, String... topics) {
        return KafkaSource.<T>builder()
                .setProperties(properties)
                .setTopics(topics)
                .setStartingOffsets(new DeferredOffsets(KafkaSources::start))
                .setDecoder(decoder)
                .build();
    }

    @SuppressWarnings("deprecation") // See OffsetsInitializer.
    private static OffsetsInitializer start(ClientSettings settings) {
        OffsetResetStrategy strategy = settings.offsetReset().orElse(OffsetResetStrategy.LATEST);
        if (settings.groupId().isPresent() || strategy == OffsetResetStrategy.NONE) {
            return OffsetsInitializer.committedOffsets(strategy);
        }
        return strategy == OffsetResetStrategy.EARLIEST ? OffsetsInitializer.earliest() : OffsetsInitializer.latest();
    }

    /**
     * Makes one value from a deserialized record.
     *
     * @param <K> the type of the keys
     * @param <V> the type of the record values
     * @param <T> the type of the results
     */
    @FunctionalInterface
    public interface Projection<K, V, T> extends org.apache.flink.api.common.functions.Function {

        /** The value to emit, or null to drop the record. */
        @Nullable
        T apply(ConsumerRecord<K, V> record) throws Exception;
    }
}
