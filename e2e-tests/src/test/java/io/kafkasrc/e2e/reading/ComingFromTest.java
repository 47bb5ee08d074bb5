package io.kafkasrc.e2e.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSources;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What users of Hazelcast Jet, IBM Streams and Kafka Streams rely on, where no other test shows it. */
@ExtendWith(TestFlink.class)
class ComingFromTest {
    private final TestKafka kafka = TestKafka.shared();
    private final String topic = kafka.newTopic("coming-from", 1);
    private final StreamExecutionEnvironment env = TestFlink.env(1);

    @Test
    void jetPropertiesResetCommitAndDiscoverWithoutJoiningTheGroup() throws Exception {
        kafka.produce(topic, 0, "old");
        Properties properties = kafka.properties();
        properties.putAll(Map.of(
                "key.deserializer", StringDeserializer.class.getName(),
                "value.deserializer", StringDeserializer.class.getName(),
                "group.id", topic,
                "auto.offset.reset", "earliest",
                "enable.auto.commit", "true",
                "auto.commit.interval.ms", "50",
                "metadata.max.age.ms", "200"));
        env.fromSource(KafkaSources.kafka(properties, topic), WatermarkStrategy.noWatermarks(), "jet")
                .sinkTo(new DiscardingSink<>());
        env.executeAsync();
        awaitCommits(1L);

        kafka.growTopic(topic, 2);
        kafka.produce(topic, 1, "new", "newer");

        awaitCommits(1L, 2L);
        var groups = Topics.result(
                kafka.admin().describeConsumerGroups(List.of(topic)).all());
        assertThat(groups.get(topic).members()).isEmpty();
    }

    @Test
    void ibmAttributesAreRawKeyAndValueColumnsAndTheTopic() throws Exception {
        kafka.produce(List.of(new ProducerRecord<>(topic, TestKafka.bytes("k"), new byte[] {0, -1})));
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql("""
                CREATE TABLE t (k STRING, message BYTES, topic STRING METADATA VIRTUAL) WITH (
                  'connector' = 'kafkasrc', 'topic' = '%s', 'scan.partitions' = '0',
                  'properties.bootstrap.servers' = '%s', 'scan.bounded.mode' = 'latest-offset',
                  'key.format' = 'raw', 'key.fields' = 'k',
                  'value.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY')
                """.formatted(topic, kafka.bootstrapServers()));

        assertThat(Collected.all(tables, "SELECT * FROM t")).containsExactly(Row.of("k", new byte[] {0, -1}, topic));
    }

    @Test
    void ibmPollTimeoutIsHowLongABrokerMayHoldAFetch() throws Exception {
        kafka.produce(topic, 0, "first");
        KafkaSource<String> source = Reads.strings(kafka, topic)
                .setProperty("fetch.min.bytes", "1000000")
                .setProperty("fetch.max.wait.ms", "2000")
                .build();
        Reads.Running<String> read = Reads.start(env, source);
        read.awaitValues(List.of("first"));
        long began = System.nanoTime();

        // Each record comes in a fetch of its own, so the second has waited for a whole one.
        kafka.produce(topic, 0, "second");
        read.awaitValues(List.of("first", "second"));
        kafka.produce(topic, 0, "third");
        read.awaitValues(List.of("first", "second", "third"));

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(1900));
    }

    @Test
    void streamsTimestampExtractorIsAnAssignerAndDescribeIsToString() throws Exception {
        kafka.produce(topic, 0, "1000", "2000");
        KafkaSource<String> source = Reads.strings(kafka, topic)
                .setBounded(OffsetsInitializer.latest())
                .build();
        WatermarkStrategy<String> extractor = WatermarkStrategy.<String>forMonotonousTimestamps()
                .withTimestampAssigner((value, kafkaTimestamp) -> Long.parseLong(value));

        assertThat(Collected.all(env.fromSource(source, extractor, "streams").process(new Reads.Timestamps())))
                .containsExactly(1000L, 2000L);
        assertThat(source.toString()).contains(topic, kafka.bootstrapServers(), "earliest", "latest");
    }

    private void awaitCommits(Long... offsets) {
        // Less than the default discovery interval.
        await().atMost(Duration.ofSeconds(25))
                .untilAsserted(
                        () -> assertThat(kafka.committedOffsets(topic).values()).containsExactlyInAnyOrder(offsets));
    }
}
