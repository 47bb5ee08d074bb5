package io.kafkasrc.e2e.reading;

import static io.kafkasrc.e2e.TestKafka.bytes;
import static io.kafkasrc.e2e.TestKafka.uniqueName;
import static io.kafkasrc.e2e.reading.Reads.eventually;
import static io.kafkasrc.e2e.reading.Reads.readAll;
import static io.kafkasrc.e2e.reading.Reads.start;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.KafkaSources;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the examples of the manual's page on the Java API. */
@ExtendWith(TestFlink.class)
@SuppressWarnings("deprecation") // OffsetResetStrategy
class DataStreamManualTest {
    private final TestKafka kafka = TestKafka.shared();
    private final String brokers = kafka.bootstrapServers();
    private final String topic = kafka.newTopic("clicks", 1);
    private final StreamExecutionEnvironment env =
            TestFlink.env(1, Configuration.fromMap(Map.of("pipeline.generic-types", "false")));

    DataStreamManualTest() {
        kafka.produce(List.of(
                new ProducerRecord<>(topic, bytes("ann"), bytes("/")),
                new ProducerRecord<>(topic, bytes("ann"), null),
                new ProducerRecord<>(topic, bytes("/cart"))));
    }

    @Test
    void everyExampleOfThePageIsHere() {
        ManualPage.at("docs/datastream.md").assertJavaIsQuotedFrom(getClass());
        ManualPage.at("README.md").assertJavaIsQuotedFrom(getClass());
    }

    @Test
    void firstExampleReadsTextAndPassesOverTheTombstone() {
        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers(brokers)
                .setTopics(topic)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        DataStream<String> clicks = env.fromSource(source, WatermarkStrategy.noWatermarks(), "clicks");

        start(clicks).awaitValues(List.of("/", "/cart"));
    }

    @Test
    void lastHourIsReadAndTheJobEnds() {
        KafkaSource<String> lastHour = KafkaSource.<String>builder()
                .setBootstrapServers(brokers)
                .setTopics(topic)
                .setStartingOffsets(OffsetsInitializer.timestamp(System.currentTimeMillis() - 3_600_000))
                .setBounded(OffsetsInitializer.latest())
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();

        assertThat(start(env, lastHour).awaitEnd()).containsExactly("/", "/cart");
    }

    @Test
    void decoderSeesTheTombstone() {
        KafkaSourceBuilder<Integer> source =
                KafkaSource.<Integer>builder().setBootstrapServers(brokers).setTopics(topic);

        assertThat(readAll(source.setDecoder(new ValueSizes()))).containsExactly(1, 0, 5);
    }

    @Test
    void propertiesAloneGiveEntriesOrProjectionsWithoutKryo() {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", brokers);
        properties.setProperty("key.deserializer", StringDeserializer.class.getName());
        properties.setProperty("value.deserializer", StringDeserializer.class.getName());
        properties.setProperty("auto.offset.reset", "earliest");

        KafkaSource<Map.Entry<String, String>> entries = KafkaSources.kafka(properties, topic);
        KafkaSource<String> urls =
                KafkaSources.kafka(properties, (ConsumerRecord<String, String> r) -> r.value(), topic);

        KafkaSource<Tuple2<Long, Integer>> places =
                KafkaSources.kafka(properties, r -> Tuple2.of(r.offset(), r.partition()), topic);

        start(env, entries)
                .awaitValues(List.of(
                        Map.entry("ann", "/"),
                        new AbstractMap.SimpleEntry<>("ann", null),
                        new AbstractMap.SimpleEntry<>(null, "/cart")));
        start(env, urls).awaitValues(List.of("/", "/cart"));
        start(env.fromSource(places, WatermarkStrategy.noWatermarks(), "places", Types.TUPLE(Types.LONG, Types.INT)))
                .awaitValues(List.of(Tuple2.of(0L, 0), Tuple2.of(1L, 0), Tuple2.of(2L, 0)));

        String group = uniqueName("clicks");
        kafka.commit(group, topic, 0, 2);
        properties.setProperty("group.id", group);
        start(env, KafkaSources.kafka(properties, topic))
                .awaitValues(List.of(new AbstractMap.SimpleEntry<>(null, "/cart")));
    }

    @Test
    void checkpointsCommitToTheGroup() {
        String group = uniqueName("clicks");
        env.enableCheckpointing(1000);
        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers(brokers)
                .setTopics(topic)
                .setGroupId(group)
                .setStartingOffsets(OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST))
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();

        start(env, source);

        eventually()
                .untilAsserted(() -> assertThat(kafka.committedOffsets(group)).isEqualTo(kafka.endOffsets(topic)));
    }

    private static class ValueSizes implements RecordDecoder<Integer> {
        @Override
        public void decode(RecordView record, Collector<Integer> out) {
            RecordView.Bytes value = record.value();
            out.collect(value == null ? 0 : value.length());
        }

        @Override
        public TypeInformation<Integer> getProducedType() {
            return Types.INT;
        }
    }
}
