package io.kafkasrc.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kafkasrc.api.BadRecordException;
import io.kafkasrc.broker.SchemaRegistryStandIn;
import io.kafkasrc.state.SourceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Avro's limits, and what goes wrong around the stock formats. Records are written in hexadecimal. */
class AvroTest {
    private static final String SCHEMA_OF_A =
            "{\"type\":\"record\",\"name\":\"r\",\"fields\":[%s{\"name\":\"a\",\"type\":\"int\"}]}";

    @AutoClose
    private final SchemaRegistryStandIn registry = SchemaRegistryStandIn.start();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a STRING NOT NULL                    | feffffff0e         | declares a value of 2013265919 bytes where 0 are left",
                "a BYTES NOT NULL                     | 01                 | declares a value of -1 bytes",
                "a ARRAY<INT> NOT NULL                | feffffff0e         | declares a block of 2013265919 items",
                "a MAP<STRING, INT> NOT NULL          | fdffffff0e00       | declares a block of 2013265919 items",
                "a STRING NOT NULL, b STRING NOT NULL | 02ff feffffff0e    | declares a value of 2013265919 bytes",
                "a INT NOT NULL                       | ffffffffff01       | has a number of more than 5 bytes",
                "a INT NOT NULL, b DOUBLE NOT NULL    | 02 0000            | ends before its last field"
            })
    void aRecordThatDeclaresMoreThanItHoldsNeverReachesTheStockFormat(String columns, String record, String fault) {
        Decoding avro = Decoding.fast(Table.of("avro", columns));

        assertThat(avro.decode(hex(record)).failure())
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(fault);
        assertThat(avro.handedOver()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bytesLeftOverFromOneRecordDoNotReachTheNext(boolean fast) {
        Table table = Table.of("avro", "a STRING, b INT NOT NULL");
        for (Table installed : List.of(table, table.fromSqlJar())) {
            Decoding avro = new Decoding(installed.newStockFormat(), table.allColumns(), fast);

            assertThat(avro.decode(hex("08 0a0a0a")).failed()).isTrue();
            assertThat(avro.rows(hex("0202ff 02 0a0a0a"))).containsExactly("+I('\ufffd', 1)");
            assertThat(avro.rows(hex("0202ff 04"))).containsExactly("+I('\ufffd', 2)");
        }
    }

    @Test
    void clearingLeftoversMakesEachRecordTheFirstOfANewStockFormat() throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            RandomCase random = RandomCase.avro(new Dice(seed));
            Differential limits = new Differential(random.table());
            Decoding used = Decoding.stock(random.table());
            for (int i = 0; i < 10; i++) {
                byte[] record = random.mutated().get();
                if (limits.check(record) != Differential.Path.NOT_COMPARED) {
                    DeserializationSchema<RowData> fresh =
                            random.table().newStockFormat().schema();
                    List<RowData> rows = new ArrayList<>();
                    catchThrowable(() -> fresh.deserialize(record, new ListCollector<>(rows)));

                    assertThat(used.describe(used.decode(record)))
                            .isEqualTo(used.describe(new Decoding.Outcome(rows, null)));
                }
            }
        }
    }

    @Test
    void avrosJsonEncodingIsLeftToTheStockFormat() {
        Decoding avro = Decoding.fast(Table.of("avro", "a INT NOT NULL", "encoding", "json"));

        assertThat(avro.rows("{\"a\":5}")).containsExactly("+I(5)");
    }

    @Test
    void theRegistryIsAskedOnceForEachSchema() {
        int first = registry.register(SCHEMA_OF_A.formatted(""));
        int second = registry.register(SCHEMA_OF_A.formatted("{\"name\":\"new\",\"type\":\"string\"},"));
        Decoding avro = registryTable(true);

        for (int i = 0; i < 3; i++) {
            assertThat(avro.rows(withHeader(first, "02"))).containsExactly("+I(1, NULL)");
            assertThat(avro.rows(withHeader(second, "0278 04"))).containsExactly("+I(2, NULL)");
        }
        assertThat(avro.handedOver()).isZero();
        assertThat(registry.requests()).containsExactly("GET /schemas/ids/1", "GET /schemas/ids/2");
    }

    @Test
    void aRecordWithoutAKnownSchemaIsABadRecord() {
        Decoding avro = registryTable(true);

        assertThat(avro.decode(withHeader(99, "02")).failure())
                .isInstanceOf(BadRecordException.class)
                .hasMessage("The schema registry has no Avro schema with id 99.");
        assertThat(avro.decode("{\"a\":1}").failure())
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("does not start with the schema registry's header");
        assertThat(registryTable(false).decode(withHeader(99, "02")).failure()).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRegistryThatIsDownIsNoBadRecord(boolean fast) {
        int id = registry.register(SCHEMA_OF_A.formatted(""));
        Decoding avro = registryTable(fast);
        registry.close();

        assertThat(avro.decode(withHeader(id, "02")).failure())
                .isInstanceOf(SourceException.class)
                .hasMessageContaining("The schema registry could not be asked");
    }

    @Test
    void deepRecursionAndEndlessEmptyItemsInSkippedFieldsAreRefused() {
        int list = registry.register(SCHEMA_OF_A.formatted("{\"name\":\"next\",\"type\":[\"null\",\"r\"]},"));
        int nulls = registry.register(
                SCHEMA_OF_A.formatted("{\"name\":\"n\",\"type\":{\"type\":\"array\",\"items\":\"null\"}},"));
        Decoding avro = registryTable(true);

        assertThat(avro.rows(withHeader(list, "02".repeat(150) + "00" + "02".repeat(151))))
                .containsExactly("+I(1, NULL)");
        assertThat(avro.decode(withHeader(list, "02".repeat(100_000))).failure())
                .hasMessageContaining("more than 200 deep");
        assertThat(avro.decode(withHeader(nulls, "fe7f".repeat(100) + "0002")).failure())
                .hasMessageContaining("more than it can hold");
    }

    private Decoding registryTable(boolean fast) {
        Table table = Table.of("avro-confluent", "a INT, b STRING", "url", registry.url());
        return new Decoding(table.newStockFormat(), table.allColumns(), fast);
    }

    private static byte[] withHeader(int schemaId, String body) {
        return hex("00%08x%s".formatted(schemaId, body));
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
