package io.kafkasrc.e2e.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rows that a job was given are looked at only after it ends, when every fetch buffer has been overwritten. */
@ExtendWith(TestFlink.class)
class RowsOutliveBuffersTest {
    private static final int RECORDS = 2000;
    private static final Queue<RowData> KEPT = new ConcurrentLinkedQueue<>();

    @ParameterizedTest
    @CsvSource({"json, true", "json, false", "avro, true", "avro, false", "raw, true", "raw, false"})
    void keptRowsStayValid(String format, boolean objectReuse) throws Exception {
        assumeTrue(
                Boolean.getBoolean("kafkasrc.poison-buffers"),
                "needs -Dkafkasrc.poison-buffers=true, as in mvn verify");
        List<String> texts = IntStream.range(0, RECORDS)
                .mapToObj(i -> "the text of record " + i)
                .toList();
        String topic = TestKafka.shared().newTopic("kept", 1);
        TestKafka.shared()
                .produce(texts.stream()
                        .map(text -> new ProducerRecord<byte[], byte[]>(topic, encode(format, text)))
                        .toList());
        StreamExecutionEnvironment env =
                TestFlink.env(1, Configuration.fromMap(Map.of("pipeline.object-reuse", String.valueOf(objectReuse))));
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql(Ddl.of(topic, "a STRING")
                .with("format=" + format + "|properties.max.partition.fetch.bytes=8192")
                .create("t"));
        Table table = tables.from("t");
        KEPT.clear();

        tables.<RowData>toDataStream(
                        table,
                        DataTypeUtils.toInternalDataType(
                                table.getResolvedSchema().toPhysicalRowDataType()))
                .map(row -> KEPT.add(row));
        env.execute();

        assertThat(KEPT).allMatch(BinaryRowData.class::isInstance);
        assertThat(KEPT.stream().map(row -> row.getString(0).toString()).toList())
                .isEqualTo(texts);
    }

    private static byte[] encode(String format, String text) {
        String encoded = switch (format) {
            case "json" -> "{\"a\":\"" + text + "\"}";
            // The second branch of a union, then the length, both doubled.
            case "avro" -> "\2" + (char) (2 * text.length()) + text;
            default -> text;
        };
        return encoded.getBytes(UTF_8);
    }
}
