package io.kafkasrc.e2e.reading;

import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.reading.Reads.readAll;
import static io.kafkasrc.e2e.reading.Reads.start;
import static io.kafkasrc.e2e.reading.Reads.strings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.KafkaSources;
import io.kafkasrc.api.KafkaDeserializationSchema;
import io.kafkasrc.api.KafkaRecordDeserializationSchema;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** "a", a tombstone and "b", through each kind of deserializer. */
@ExtendWith(TestFlink.class)
class DeserializersTest {
    private static final TestKafka KAFKA = TestKafka.shared();
    private static final String TOPIC = KAFKA.newTopic("tombstone", 1);

    private final KafkaSourceBuilder<String> source = strings(KAFKA, TOPIC);

    @BeforeAll
    static void write() {
        List<ProducerRecord<byte[], byte[]>> records = Stream.of("a", null, "b")
                .map(value -> new ProducerRecord<>(TOPIC, bytes("key"), bytes(value)))
                .toList();
        records.forEach(record -> record.headers().add("from", bytes("ann")));
        KAFKA.produce(records);
    }

    @Test
    void flinkSchemaThatCannotTakeNullPassesOverTheTombstone() {
        assertThat(readAll(source.setValueOnlyDeserializer(new OwnStringSchema())))
                .containsExactly("a", "b");
    }

    @Test
    void flinkSchemaThatGivesNullAMeaningSeesTheTombstone() {
        assertThat(readAll(source.setValueOnlyDeserializer(new Deletions())))
                .containsExactly("kept", "deleted", "kept");
    }

    @Test
    void kafkaDeserializerGetsItsConfigurationAndTheHeaders() {
        source.setDeserializer(KafkaRecordDeserializationSchema.valueOnly(Signing.class, Map.of("separator", "@")));

        assertThat(readAll(source)).containsExactly("a@ann", "b@ann");
    }

    @Test
    void schemaOfFlinkKafkaConsumerGetsWholeRecords() {
        assertThat(readAll(source.setDeserializer(KafkaRecordDeserializationSchema.of(new Pairs()))))
                .containsExactly("key=a", "key=b");
    }

    @Test
    void deserializersOfThePropertiesApplyOnlyIfTheyGiveBytes() {
        source.setDeserializer(KafkaRecordDeserializationSchema.of(new Pairs()))
                .setProperty("key.deserializer", Shouting.class.getName())
                .setProperty("value.deserializer", StringDeserializer.class.getName());

        assertThat(readAll(source)).containsExactly("KEY=a", "KEY=b");
    }

    @Test
    void deserializerOfThePropertiesGetsWhatAConfigProviderGives(@TempDir Path directory) throws IOException {
        Path secrets = Files.writeString(directory.resolve("secrets.properties"), "separator=+");
        Properties properties = KAFKA.properties();
        properties.putAll(Map.of(
                "key.deserializer",
                StringDeserializer.class,
                "value.deserializer",
                Signing.class,
                "auto.offset.reset",
                "earliest",
                "config.providers",
                "file",
                "config.providers.file.class",
                "org.apache.kafka.common.config.provider.FileConfigProvider",
                "separator",
                "${file:" + secrets + ":separator}"));

        start(TestFlink.env(1), KafkaSources.kafka(properties, (ConsumerRecord<String, String> r) -> r.value(), TOPIC))
                .awaitValues(List.of("a+ann", "b+ann"));
    }

    private static final class OwnStringSchema extends SimpleStringSchema {}

    private static final class Deletions extends AbstractDeserializationSchema<String> {
        @Override
        public String deserialize(byte[] value) {
            return value == null ? "deleted" : "kept";
        }
    }

    public static final class Signing extends StringDeserializer {
        private Object separator;

        @Override
        public void configure(Map<String, ?> config, boolean isKey) {
            separator = config.get("separator");
        }

        @Override
        public String deserialize(String topic, Headers headers, byte[] value) {
            return value == null
                    ? null
                    : deserialize(topic, value)
                            + separator
                            + deserialize(topic, headers.lastHeader("from").value());
        }
    }

    /** Stands for a deserializer that decrypts. */
    public static final class Shouting implements Deserializer<byte[]> {
        @Override
        public byte[] deserialize(String topic, byte[] data) {
            return bytes(new String(data, UTF_8).toUpperCase(Locale.ROOT));
        }
    }

    private static final class Pairs implements KafkaDeserializationSchema<String> {
        @Override
        public String deserialize(ConsumerRecord<byte[], byte[]> record) {
            return record.value() == null
                    ? null
                    : new String(record.key(), UTF_8) + "=" + new String(record.value(), UTF_8);
        }

        @Override
        public boolean isEndOfStream(String next) {
            return true;
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
