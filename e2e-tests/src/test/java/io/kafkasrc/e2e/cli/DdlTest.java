package io.kafkasrc.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.util.List;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestFlink.class)
class DdlTest {
    private static final TestKafka KAFKA = TestKafka.shared();

    @Test
    void statementForNestedJsonWithAwkwardNamesReadsEveryRecord() throws Exception {
        String topic = KAFKA.newTopic("ddl", 1);
        KAFKA.produce(List.of(
                record(topic, "{\"id\":1}", """
                        {"select":1,"a`b'; --":"é","key_id":true,"kafka_offset":null,"at":"2024-05-01T10:00:00.123456Z",
                         "user":{"day":"2024-05-01","tags":[{"n":1}]},"mixed":1,"big":12345678901234567890,"none":{},"":0}"""),
                record(
                        topic,
                        null,
                        "{\"select\":2.5,\"user\":{\"tags\":[{\"n\":2,\"m\":\"x\"}]},\"mixed\":{\"x\":1}}")));

        String ddl = ddl(topic, "--property", "ssl.key.password=hunter2");

        assertThat(ddl)
                .contains(
                        "`select` DOUBLE",
                        "`at` TIMESTAMP_LTZ(6)",
                        "`big` DECIMAL(38, 0)",
                        "`none` MAP<STRING, STRING>")
                .contains(
                        "`user` ROW<`day` DATE, `tags` ARRAY<ROW<`n` BIGINT, `m` STRING>>>",
                        "WATERMARK FOR",
                        "were left out")
                .doesNotContain("hunter2");
        assertThat(rows(ddl, "key__id, `select`, `a``b'; --`, `at`, `user`.tags[1].m, mixed, big, kafka__offset"))
                .containsExactly(
                        "+I[1, 1.0, é, 2024-05-01T10:00:00.123456Z, null, 1, 12345678901234567890, 0]",
                        "+I[null, 2.5, null, null, x, {\"x\":1}, null, 1]");
    }

    @Test
    void statementForMixedTextReadsItRaw() throws Exception {
        String topic = KAFKA.newTopic("ddl-text", 1);
        KAFKA.produce(List.of(record(topic, "k", "{\"a\":1}"), record(topic, "l", "plain")));

        String ddl = ddl(topic);

        assertThat(ddl).startsWith("-- 1 of 2 values are not JSON objects.");
        assertThat(rows(ddl, "kafka_key, `value`")).containsExactly("+I[k, {\"a\":1}]", "+I[l, plain]");
        assertThat(ddl(topic, "--json-values")).contains("`a` BIGINT");
    }

    @Test
    void statementForDebeziumReadsTheChanges() throws Exception {
        String topic = KAFKA.newTopic("ddl-changes", 1);
        KAFKA.produce(
                topic,
                0,
                "{\"schema\":{},\"payload\":{\"before\":null,\"after\":{\"id\":7},\"op\":\"c\"}}",
                "{\"schema\":{},\"payload\":{\"before\":{\"id\":7},\"after\":null,\"op\":\"d\"}}");

        assertThat(rows(ddl(topic), "id")).containsExactly("+I[7]", "-D[7]");
    }

    @Test
    void emptyOrMistypedTopicIsRefused() {
        String topic = KAFKA.newTopic("ddl-empty", 1);

        assertThat(Cli.onCluster(KAFKA, List.of("ddl", topic)).exited(1).err()).contains("no record");
        assertThat(Cli.onCluster(KAFKA, List.of("ddl", topic + "x")).exited(1).err())
                .contains("Did you mean '" + topic);
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, String key, String value) {
        return new ProducerRecord<>(topic, key == null ? null : TestKafka.bytes(key), TestKafka.bytes(value));
    }

    private static String ddl(String topic, Object... options) {
        return Cli.onCluster(KAFKA, List.of("ddl", topic, "--table", "t"), options)
                .exited(0)
                .out();
    }

    private static List<String> rows(String ddl, String columns) throws Exception {
        StreamTableEnvironment tables = TestFlink.streamingTables(1);
        tables.executeSql(ddl);
        String query = "SELECT " + columns + " FROM t /*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */";
        return Collected.all(tables, query).stream().map(Row::toString).toList();
    }
}
