package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kafkasrc.api.BadRecordException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.util.Collector;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RowDecoderTest {

    @Test
    void ordinaryJsonStaysOnTheFastPathAndOddJsonIsCounted() {
        Decoding json = Decoding.fast(Table.of("json", "id INT, name STRING, missing BOOLEAN"));

        Decoding.Outcome outcome =
                json.decode("{ \"name\" : \"Zoë \\\"\\u00e9\\\"\",\n \"other\": [1, {}], \"id\": 7 }\r\n");
        assertThat(json.describe(outcome)).containsExactly("+I(7, 'Zoë \"é\"', NULL)");
        assertThat(outcome.rows().get(0)).isInstanceOf(BinaryRowData.class);
        assertThat(json.rows((byte[]) null)).isEmpty();
        assertThat(json.handedOver()).isZero();

        assertThat(json.rows("{\"id\":\" 42 \"}")).containsExactly("+I(42, NULL, NULL)");
        assertThat(json.handedOver()).isOne();
    }

    @Test
    void rowsWithTheSameValuesInAnotherOrderHaveTheSameBytes() {
        Decoding json = Decoding.fast(Table.of("json", "a STRING, b STRING, m MAP<STRING, INT>"));

        assertThat(json.decode("{\"a\":\"the first text\",\"b\":\"the second\",\"m\":{\"x\":1,\"y\":2}}")
                        .rows())
                .hasSize(1)
                .isEqualTo(json.decode("{\"m\":{\"y\":2,\"x\":1},\"b\":\"the second\",\"a\":\"the first text\"}")
                        .rows());
    }

    @Test
    void microsecondsInAMillisecondColumnAreKeptWithoutTheStockFormat() {
        Decoding json = Decoding.fast(Table.of("json", "t TIMESTAMP(3)"));

        assertThat(json.rows("{\"t\":\"2020-01-02 03:04:05.123456\"}"))
                .containsExactly("+I(2020-01-02T03:04:05.123456)");
        assertThat(json.handedOver()).isZero();
    }

    @Test
    void withFastDecodersOffEveryRecordGoesToTheStockFormat() {
        Decoding json = Decoding.stock(Table.of("json", "a INT"));

        assertThat(json.decode("{\"a\":1}").rows()).containsExactly(GenericRowData.of(1));
        assertThat(json.handedOver()).isOne();
    }

    @Test
    void anUnknownOptionLeavesTheTableToTheStockFormat() {
        Decoding json = Decoding.fast(Table.of("json", "a INT", "decode.something-new", "true"));

        assertThat(json.rows("{\"a\":1}")).containsExactly("+I(1)");
        assertThat(json.handedOver()).isOne();
    }

    @Test
    void anotherCharacterSetIsLeftToTheStockFormat() {
        Decoding raw = Decoding.fast(Table.of("raw", "a STRING", "charset", "ISO-8859-1"));

        assertThat(raw.rows(new byte[] {(byte) 0xE9})).containsExactly("+I('é')");
    }

    @Test
    void ordinaryCsvStaysOnTheFastPathAndOddCsvIsCounted() {
        Decoding csv =
                Decoding.fast(Table.of("csv", "id INT, name STRING, a ARRAY<INT>", "ignore-parse-errors", "true"));

        assertThat(csv.rows("7,\"Zoë, \"\"Z\"\"\",1;2\r\n")).containsExactly("+I(7, 'Zoë, \"Z\"', [1, 2])");
        assertThat(csv.rows(",,")).containsExactly("+I(NULL, '', [])");
        assertThat(csv.rows((byte[]) null)).isEmpty();
        assertThat(csv.handedOver()).isZero();

        assertThat(csv.rows(" 42 ,x")).containsExactly("+I(42, 'x', NULL)");
        assertThat(csv.handedOver()).isOne();
    }

    @Test
    void aCsvDelimiterOutsideAsciiIsLeftToTheStockFormat() {
        Decoding csv = Decoding.fast(Table.of("csv", "a INT, b INT", "field-delimiter", "§"));

        assertThat(csv.rows("1§2")).containsExactly("+I(1, 2)");
        assertThat(csv.handedOver()).isOne();
    }

    @Test
    void keysHaveACounterOfTheirOwn() {
        StockFormat value = Table.of("json", "a INT").newStockFormat();
        StockFormat key = new StockFormat("json", "key.", Map.of(), value.schema(), value.physicalType(), List.of());

        assertThat(new Decoding(key, new int[0], true).counters()).containsOnlyKeys("numKeysHandedToStockFormat");
    }

    @Test
    void aFormatThatIsNotFlinksIsNotReplaced() {
        Decoding custom = new Decoding(custom("json", new Counting(2)), new int[] {0}, true);

        assertThat(custom.rows("{\"a\":7}")).containsExactly("+I(0)", "+I(1)");
    }

    @Test
    void endlessOutputIsABadRecordEvenIfTheFormatSwallowsExceptions() {
        Decoding endless = new Decoding(custom("endless", new Counting(Long.MAX_VALUE)), new int[0], true);

        assertThat(endless.decode("x").failure())
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("'endless' format gives rows without end");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a ARRAY<ROW<x INT, y INT>>          | {\"a\":[{\"x\":[]}]}",
                "a MAP<STRING, ROW<x INT, y INT>>    | {\"a\":{\"k\":{\"x\":[]}}}",
                "a ARRAY<MAP<STRING, BOOLEAN>>, b INT | {\"a\":[{\"k\":[]}]} junk"
            })
    void aRecordOnWhichFlinksJsonFormatNeverReturnsEnds(String columns, String record) {
        assertThat(Decoding.fast(Table.of("json", columns, "ignore-parse-errors", "true"))
                        .rows(record))
                .isEmpty();
        assertThat(Decoding.fast(Table.of("json", columns)).decode(record).failed())
                .isTrue();
    }

    @Test
    void aDecimalWithAHugeExponentTakesNoTime() {
        Decoding json = Decoding.fast(Table.of("json", "a DECIMAL(9, 2), b DECIMAL(30, 2)"));

        assertThat(json.rows("{\"a\":1e599999999,\"b\":1e-599999999}")).containsExactly("+I(NULL, 0.00)");
    }

    @Test
    void aLargeRecordBetweenSmallOnesIsDecoded() {
        Differential json = new Differential(Table.of("json", "a ARRAY<STRING>"));

        assertThat(Stream.of(1, 300_000, 1)
                        .map(count -> json.check("{\"a\":[" + "\"0123456789\\n\",".repeat(count) + "null]}")))
                .containsOnly(Differential.Path.FAST);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDebeziumRecordWithTheWrongEnvelopeNamesTheOption(boolean schemaInclude) {
        Decoding debezium = Decoding.fast(Table.of("debezium-json", "a INT", "schema-include", "" + schemaInclude));
        String event = "{\"after\":{\"a\":1},\"op\":\"c\"}";

        assertThat(debezium.decode(schemaInclude ? event : "{\"schema\":{},\"payload\":" + event + "}")
                        .failure())
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("Set 'debezium-json.schema-include' = '" + !schemaInclude + "'");
        assertThat(debezium.decode("{\"x\":{\"payload\":1,\"op\":2}}").failure())
                .isNotNull()
                .isNotInstanceOf(BadRecordException.class);
    }

    @Test
    void aFailureDownstreamIsNotTakenForDoubt() throws Exception {
        Table table = Table.of("json", "a INT", "ignore-parse-errors", "true");
        Decoding context = Decoding.stock(table);
        RowDecoder decoder = InstantiationUtil.clone(RowDecoder.of(table.newStockFormat(), table.allColumns(), true));
        decoder.open(context);
        byte[] record = "{\"a\":1}".getBytes(UTF_8);

        assertThatThrownBy(() -> decoder.decode(record, 0, record.length, new ListCollector<>(List.of())))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThat(context.handedOver()).isZero();
    }

    @Test
    void rawIsFastWhereTheOtherFormatsAreAbsent() throws Exception {
        assertThat(ClassPaths.runWithout(".*(flink-json|flink-csv|avro).*", "org.apache.avro.Schema", RawAlone.class))
                .isEqualTo("[+I('text')], 0 handed over");
    }

    public static final class RawAlone implements Callable<String> {
        @Override
        public String call() {
            Decoding raw = Decoding.fast(Table.of("raw", "a STRING"));
            return raw.rows("text") + ", " + raw.handedOver() + " handed over";
        }
    }

    private static StockFormat custom(String identifier, DeserializationSchema<RowData> schema) {
        return new StockFormat(
                identifier, "", Map.of(), schema, Table.of("json", "a INT").type(), List.of());
    }

    /** Gives the numbers below a limit, each after a null row, and swallows what its collector throws. */
    private static final class Counting extends AbstractDeserializationSchema<RowData> {
        private static final long serialVersionUID = 1L;

        private final long limit;

        Counting(long limit) {
            super(RowData.class);
            this.limit = limit;
        }

        @Override
        public RowData deserialize(byte[] message) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void deserialize(byte[] message, Collector<RowData> out) {
            catchThrowable(() -> LongStream.range(0, limit).forEach(i -> {
                out.collect(null);
                out.collect(GenericRowData.of((int) i));
            }));
        }
    }
}
