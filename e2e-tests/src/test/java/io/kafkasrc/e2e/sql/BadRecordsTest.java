package io.kafkasrc.e2e.sql;

import static io.kafkasrc.e2e.TestKafka.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestFlink.class)
class BadRecordsTest {
    private static final TestKafka KAFKA = TestKafka.shared();
    private static final String PAYLOAD = "hunter2";

    /** For each format, a topic that holds the number 1, junk, and the number 2. */
    enum Sample {
        JSON(Log.json("{'id':1}"), Log.json("{'id':" + PAYLOAD + "}"), Log.json("{'id':2}")),
        CSV(bytes("1"), bytes(PAYLOAD), bytes("2")),
        AVRO(new byte[] {2, 2}, bytes(PAYLOAD), new byte[] {2, 4}),
        RAW(new byte[] {0, 0, 0, 1}, bytes(PAYLOAD), new byte[] {0, 0, 0, 2}),
        DEBEZIUM_JSON(
                Log.json("{'op':'c','after':{'id':1}}"),
                Log.json("{'op':'" + PAYLOAD + "'}"),
                Log.json("{'op':'c','after':{'id':2}}"));

        final byte[] junk;
        final Ddl table;

        Sample(byte[] first, byte[] junk, byte[] second) {
            this.junk = junk;
            this.table = Ddl.of(
                            new Log(1)
                                    .addBytes(first)
                                    .addBytes(junk)
                                    .addBytes(second)
                                    .write(),
                            "id INT")
                    .with("format=" + name().toLowerCase(Locale.ROOT).replace('_', '-'));
        }

        String topic() {
            return table.options().get("topic");
        }
    }

    private static final class Numbers extends AbstractDeserializationSchema<Integer> {
        private static final long serialVersionUID = 1L;

        @Override
        public Integer deserialize(byte[] message) {
            return Integer.valueOf(new String(message, UTF_8));
        }
    }

    @ParameterizedTest
    @EnumSource
    void badRecordFailsTheJobNamingItsPlaceAndNotItsPayload(Sample sample) {
        try (CapturedLog log = new CapturedLog()) {
            Job job = Job.streaming(1);
            Job.Rows rows = job.all(sample.table);

            assertThat(job.failure())
                    .contains(sample.topic() + "-0", "offset 1", "scan.on-bad-record")
                    .doesNotContain(PAYLOAD);
            assertThat(rows.list()).containsExactly("+I[1]");
            assertThat(log.linesContaining(PAYLOAD)).isEmpty();
        }
    }

    @Test
    void badRecordsOfAnyFormatAreSkippedOrDeadLetteredAndCounted() throws Exception {
        String deadLetters = KAFKA.newTopic("dead", 1);
        Job job = Job.streaming(1);
        List<Job.Rows> results = new ArrayList<>();
        for (Sample sample : Sample.values()) {
            results.add(job.all(sample.table.unbounded().with("scan.on-bad-record=skip")));
            results.add(job.all(sample.table
                    .unbounded()
                    .with("scan.on-bad-record=dead-letter|scan.dead-letter.topic=" + deadLetters)));
        }
        try (CapturedLog log = new CapturedLog()) {
            JobID id = job.start();

            results.forEach(rows -> rows.awaitExactly("+I[1]", "+I[2]"));
            assertThat(errorCounts(id)).isEqualTo(Collections.nCopies(results.size(), 1L));
            assertThat(read(deadLetters, Sample.values().length))
                    .map(ConsumerRecord::value)
                    .containsExactlyInAnyOrderElementsOf(Arrays.stream(Sample.values())
                            .map(sample -> sample.junk)
                            .toList());
            assertThat(log.linesContaining(PAYLOAD)).isEmpty();
        }
    }

    @Test
    void deadLetterIsTheOriginalRecordWithItsOriginAndCause() throws Exception {
        String topic = new Log(2)
                .add(1, "{'k':1}", "{'id':1}")
                .add(1, "bad key", "{'id':2}")
                .header("trace", "abc")
                .header("trace", null)
                .write();
        String deadLetters = KAFKA.newTopic("dead", 1);
        Job job = Job.streaming(1);
        Job.Rows rows = job.query(
                Ddl.of(topic, "k INT, id INT")
                        .with("key.format=json|key.fields=k")
                        .with("scan.on-bad-record=dead-letter|scan.dead-letter.topic=" + deadLetters),
                "SELECT id FROM $t");
        job.run();

        assertThat(rows.list()).containsExactly("+I[1]");
        assertThat(KAFKA.endOffsets(deadLetters)).containsValue(1L);
        ConsumerRecord<byte[], byte[]> letter = read(deadLetters, 1).get(0);
        assertThat(letter.key()).isEqualTo(bytes("bad key"));
        assertThat(letter.value()).isEqualTo(Log.json("{'id':2}"));
        assertThat(letter.headers())
                .map(header -> header.key() + "=" + (header.value() == null ? null : new String(header.value(), UTF_8)))
                .startsWith("trace=abc", "trace=null")
                .contains("kafkasrc.topic=" + topic, "kafkasrc.partition=1", "kafkasrc.offset=1")
                .anyMatch(header -> header.startsWith("kafkasrc.error=Its key"));
    }

    @Test
    void noCheckpointPassesARecordWhoseDeadLetterWasRefused() {
        String topic = Log.of("1", "x".repeat(2_000), "2");
        String group = TestKafka.uniqueName("group");
        Job job = Job.streaming(1);
        job.env.enableCheckpointing(20);
        String tooSmall = KAFKA.newTopic("dead", 1, Map.of("max.message.bytes", "200"));
        job.collect(stream(
                job,
                numbers(topic)
                        .setGroupId(group)
                        .setOnBadRecord(OnBadRecord.DEAD_LETTER)
                        .setDeadLetterTopic(tooSmall)));

        assertThat(job.failure()).contains(tooSmall, topic + "-0");
        assertThat(KAFKA.committedOffsets(group).values()).allMatch(offset -> offset <= 1);
    }

    @Test
    void builderFailsOrSkipsAsSetAndDoesNotFloodTheLog() throws Exception {
        List<String> values = new ArrayList<>(Collections.nCopies(1_000, PAYLOAD));
        values.add(0, "1");
        values.add("2");
        String topic = Log.of(values.toArray(String[]::new));

        Job failing = Job.streaming(1);
        failing.collect(stream(failing, numbers(topic)));
        assertThat(failing.failure())
                .contains(topic + "-0", "offset 1", "setOnBadRecord")
                .doesNotContain(PAYLOAD);

        try (CapturedLog log = new CapturedLog()) {
            Job skipping = Job.streaming(1);
            Job.Rows rows = skipping.collect(stream(skipping, numbers(topic).setOnBadRecord(OnBadRecord.SKIP)));
            JobID id = skipping.start();

            rows.awaitExactly("1", "2");
            assertThat(errorCounts(id)).containsExactly(1_000L);
            assertThat(log.linesContaining(topic + "-0"))
                    .filteredOn(line -> line.startsWith("WARN"))
                    .hasSizeBetween(1, 20);
        }
    }

    @Test
    void chainedOperatorThatThrowsFailsTheJobThoughSkippingIsOn() {
        Job job = Job.streaming(1);
        KafkaSourceBuilder<Integer> builder =
                numbers(Log.of("1", "0", "2")).setOnBadRecord(OnBadRecord.SKIP).setBounded(OffsetsInitializer.latest());
        Job.Rows rows = job.collect(stream(job, builder).map(number -> 10 / number));

        assertThat(job.failure()).contains("/ by zero").doesNotContain("scan.on-bad-record");
        assertThat(rows.list()).containsExactly("10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void formatThatIgnoresErrorsDoesNotSwallowAFailingCast(String fast) {
        Job job = Job.streaming(1);
        Ddl table = Ddl.of(Log.of("{'n':'1'}", "[{'n':'one'},{'n':'2'}]", "{'n':'3'}"), "n STRING")
                .with("json.ignore-parse-errors=true|scan.on-bad-record=skip|scan.fast-decoders=" + fast);
        job.query(table, "SELECT CAST(n AS INT) FROM $t");

        assertThat(job.failure()).contains("NumberFormatException").doesNotContain("scan.on-bad-record");
    }

    @Test
    void debeziumEnvelopeWithoutItsOptionNamesTheOption() {
        Job job = Job.streaming(1);
        job.all(Ddl.of(Log.of("{'schema':{'type':'struct'},'payload':{'op':'c','after':{'id':1}}}"), "id INT")
                .with("format=|value.format=debezium-json"));

        assertThat(job.failure()).contains("'value.debezium-json.schema-include' = 'true'");
    }

    private static KafkaSourceBuilder<Integer> numbers(String topic) {
        return KafkaSource.<Integer>builder()
                .setBootstrapServers(KAFKA.bootstrapServers())
                .setTopics(topic)
                .setValueOnlyDeserializer(new Numbers());
    }

    private static DataStream<Integer> stream(Job job, KafkaSourceBuilder<Integer> builder) {
        return job.env.fromSource(builder.build(), WatermarkStrategy.noWatermarks(), "numbers");
    }

    private static List<Long> errorCounts(JobID job) {
        return TestFlink.metrics().findOperatorMetricGroups(job, "Source: .*").stream()
                .map(group -> TestFlink.metrics().getMetricsByGroup(group).get("numRecordsInErrors"))
                .map(counter -> ((Counter) counter).getCount())
                .toList();
    }

    private static List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer = KAFKA.consumer(Map.of("auto.offset.reset", "earliest"))) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() >= count;
            });
        }
        return records;
    }
}
