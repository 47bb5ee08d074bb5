package io.kafkasrc.benchmark.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.api.JsonDecoder;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.formats.json.JsonDeserializationSchema;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;

/** The DataStream interfaces under test. Where Apache's connector lacks one, it gets its nearest. */
public final class Readers {
    private Readers() {}

    /** Flink's {@code SimpleStringSchema}. */
    public static Reader<String> strings() {
        return new Reader<>(read -> OurSources.valueOnly(read, new SimpleStringSchema()), Readers::apacheStrings, true);
    }

    /** A {@code DeserializationSchema} that no connector can see through. */
    public static Reader<String> flinkSchema() {
        return new Reader<>(
                read -> OurSources.valueOnly(read, new TextSchema()),
                read -> ApacheSources.valueOnly(read, new TextSchema()),
                true);
    }

    /** The schema of {@code FlinkKafkaConsumer}, which Apache's connector has dropped. */
    public static Reader<String> legacySchema() {
        return new Reader<>(OurSources::legacySchema, read -> ApacheSources.valueOnly(read, new TextSchema()), true);
    }

    /** Strings, behind a {@code value.deserializer} from bytes to bytes. */
    public static Reader<String> rewritten() {
        Function<Read, Source<String, ?, ?>> source =
                read -> strings().source(read.with("value.deserializer", Unmasking.class.getName()));
        return new Reader<>(source, source, true);
    }

    /** Our {@code JsonDecoder}, against the schema of flink-json. */
    public static Reader<Event> events() {
        return new Reader<>(
                read -> OurSources.of(read, JsonDecoder.of(Event.class)),
                read -> ApacheSources.valueOnly(read, new JsonDeserializationSchema<>(Event.class)),
                true);
    }

    /** Kafka's {@code StringDeserializer}. */
    public static Reader<String> kafkaDeserializer() {
        return new Reader<>(OurSources::kafkaDeserializer, ApacheSources::kafkaDeserializer, true);
    }

    /** A {@code RecordDecoder} that makes strings. */
    public static Reader<String> recordDecoder() {
        return new Reader<>(OurSources::recordDecoder, Readers::apacheStrings, true);
    }

    /** A {@code KafkaRecordDeserializationSchema}. */
    public static <T> Reader<T> records(
            TypeInformation<T> type, SerializableFunction<ConsumerRecord<byte[], byte[]>, T> function) {
        RecordSchema<T> schema = new RecordSchema<>(type, function);
        return new Reader<>(read -> OurSources.of(read, schema), read -> ApacheSources.of(read, schema), true);
    }

    /** {@code KafkaSources.kafka} with a projection to the value. */
    public static Reader<String> projection() {
        return new Reader<>(OurSources::projection, ApacheSources::kafkaDeserializer, false);
    }

    /** {@code KafkaSources.kafka}, which gives map entries, against Flink's own pairs. */
    public static Reader<Object> entries() {
        return new Reader<>(read -> untyped(OurSources.entries(read)), read -> untyped(apachePairs(read)), false);
    }

    /** Looks at each value and emits nothing. */
    public static Reader<String> silent() {
        return new Reader<>(
                read -> OurSources.of(read, new SilentSchema()),
                read -> ApacheSources.of(read, new SilentSchema()),
                true);
    }

    /** The same text for values that mean the same. */
    static String text(Object value) {
        return String.valueOf(
                value instanceof Map.Entry<?, ?> entry ? Tuple2.of(entry.getKey(), entry.getValue()) : value);
    }

    private static Source<String, ?, ?> apacheStrings(Read read) {
        return ApacheSources.valueOnly(read, new SimpleStringSchema());
    }

    private static Source<Tuple2<String, String>, ?, ?> apachePairs(Read read) {
        return ApacheSources.of(
                read,
                new RecordSchema<Tuple2<String, String>>(
                        Types.TUPLE(Types.STRING, Types.STRING),
                        record -> Tuple2.of(new String(record.key(), UTF_8), new String(record.value(), UTF_8))));
    }

    @SuppressWarnings("unchecked") // A source only gives values out, and Flink asks it for their real type.
    private static Source<Object, ?, ?> untyped(Source<?, ?, ?> source) {
        return (Source<Object, ?, ?>) source;
    }

    /** Stands for decryption, but does so little that the connector's share is what counts. */
    public static final class Unmasking implements Deserializer<byte[]> {
        @Override
        public byte[] deserialize(String topic, byte[] data) {
            data[0] ^= 1;
            return data;
        }
    }

    private static final class TextSchema extends AbstractDeserializationSchema<String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String deserialize(byte[] message) {
            return new String(message, UTF_8);
        }
    }
}
