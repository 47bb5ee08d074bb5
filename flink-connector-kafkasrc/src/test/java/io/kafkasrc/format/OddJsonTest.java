package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Known odd records and public test files, against Flink's format itself with nothing around it. */
class OddJsonTest {
    private static final Path PUBLIC_DATA = Path.of("../../shared/data");
    private static final int ENDLESS = 1000;

    private static final List<List<String>> MODES = List.of(
            List.of(),
            List.of("ignore-parse-errors", "true"),
            List.of("fail-on-missing-field", "true"),
            List.of("decode.json-parser.enabled", "false"),
            List.of("decode.json-parser.enabled", "false", "ignore-parse-errors", "true"));

    static Stream<String> oddCases() throws IOException {
        try (InputStream cases = OddJsonTest.class.getResourceAsStream("odd-json.txt")) {
            return new String(cases.readAllBytes(), UTF_8).lines().filter(line -> !line.startsWith("#"));
        }
    }

    @ParameterizedTest
    @MethodSource("oddCases")
    void oddRecordGivesWhatFlinkGives(String line) throws Exception {
        String columns = line.substring(0, line.indexOf('|')).trim();
        String record = line.substring(line.indexOf('|') + 1)
                .trim()
                .replace("<SPACE>", " ")
                .replace("<TAB>", "\t")
                .replace("<LF>", "\n")
                .replace("<BOM>", "\ufeff");
        agreeInEveryMode(columns, List.of(record.getBytes(UTF_8)));
    }

    @Test
    void recordsThatAreNotUtf8OrPassALimitGiveWhatFlinkGives() throws Exception {
        List<byte[]> records = Arrays.asList(
                null,
                "{\"a\":1}".getBytes(StandardCharsets.UTF_16LE),
                "{\"a\":\"é\"}".getBytes(StandardCharsets.ISO_8859_1),
                "{\"x\":\"é\",\"a\":1}".getBytes(StandardCharsets.ISO_8859_1),
                "\0\0\0\0\1{\"a\":1}".getBytes(UTF_8),
                ("{\"x\":" + "[".repeat(1001) + "]".repeat(1001) + ",\"a\":1}").getBytes(UTF_8),
                ("{\"x\":" + "[".repeat(200_000)).getBytes(UTF_8),
                ("{\"" + "x".repeat(60_000) + "\":0,\"a\":1}").getBytes(UTF_8),
                ("{\"a\":" + "1".repeat(1001) + "}").getBytes(UTF_8));
        for (String columns : List.of("a INT", "a STRING", "a DOUBLE")) {
            agreeInEveryMode(columns, records);
        }
    }

    @Test
    void aColonAnywhereInANameIsPartOfTheName() throws Exception {
        for (int place = 0; place < 20; place++) {
            String start = "n".repeat(place) + ":";
            Table table = Table.of("json", "`" + start + "1` INT, b INT");
            Differential differential = new Differential(table);

            assertThat(differential.check("{\"b\":2,\"" + start + "1\":3}")).isEqualTo(Differential.Path.FAST);
            assertThat(differential.check("{\"b\":2,\"" + start + "1}")).isEqualTo(Differential.Path.HANDED_OVER);
        }
    }

    @Test
    void guardAgainstEndlessLoopsChangesNoOutcome() throws Exception {
        // The map column puts the guard on. No record has it, so Flink's format ends without the guard too.
        Dice dice = new Dice(1);
        String columns = "a INT, b STRING, c BYTES, d ROW<x INT, y BOOLEAN>, e ARRAY<INT>";
        Table table = Table.of("json", columns);
        List<byte[]> records = Stream.generate(() -> new RandomJson(dice, table, true, false)
                        .row(table.type())
                        .trim())
                .map(record -> dice.mutate(record.getBytes(UTF_8), RandomJson.TOKENS))
                .filter(record -> record.length > 0 && record[0] == '{')
                .limit(500)
                .toList();
        agreeInEveryMode(columns + ", never MAP<STRING, INT>", records);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "other INT",
                "a STRING",
                "a STRING, d DECIMAL(9, 2)",
                "a ARRAY<STRING>",
                "a ARRAY<DOUBLE>",
                "a ARRAY<DECIMAL(38, 9)>",
                "a ARRAY<BIGINT>"
            })
    void documentsThatEveryParserMustAcceptGiveWhatFlinkGives(String columns) throws Exception {
        List<byte[]> records = new ArrayList<>();
        try (Stream<Path> files = Files.list(publicData("json-test-suite"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".json")).toList()) {
                String asIs = Files.readString(file, StandardCharsets.ISO_8859_1);
                records.add(("{\"a\":" + asIs + "}").getBytes(StandardCharsets.ISO_8859_1));
            }
        }
        assertThat(records).hasSize(95);
        agreeInEveryMode(columns, records);
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-data-schema-exclude.txt", "canal-data.txt", "maxwell-data.txt"})
    void changelogGivesWhatFlinkGives(String file) throws Exception {
        String format = file.substring(0, file.indexOf('-')) + "-json";
        Table table = Table.of(format, "id INT NOT NULL, name STRING, description STRING, weight DECIMAL(10, 3)")
                .withMetadata(List.of("ingestion-timestamp"));
        List<byte[]> records = Files.readAllLines(publicData("changelogs").resolve(file)).stream()
                .map(line -> line.getBytes(UTF_8))
                .toList();

        Decoding ours = agree(table, records);

        assertThat(ours.rows(records.get(0))).isNotEmpty();
        assertThat(ours.handedOver()).isEqualTo(format.equals("debezium-json") ? 0 : records.size() + 1);
    }

    private static Path publicData(String folder) {
        assumeTrue(Files.isDirectory(PUBLIC_DATA), "The public test files are not at " + PUBLIC_DATA);
        return PUBLIC_DATA.resolve(folder);
    }

    private static void agreeInEveryMode(String columns, List<byte[]> records) throws Exception {
        for (List<String> mode : MODES) {
            List<String> options = new ArrayList<>(mode);
            if (columns.endsWith("ISO")) {
                options.addAll(List.of("timestamp-format.standard", "ISO-8601"));
            }
            Table table = Table.of("json", columns.replace(" ISO", ""), options.toArray(String[]::new));
            agree(table, records);
            for (int column = 0; column < table.type().getFieldCount(); column++) {
                records.forEach(new Differential(table, new int[] {column})::check);
            }
            records.forEach(new Differential(table, new int[0])::check);
        }
    }

    private static Decoding agree(Table table, List<byte[]> records) throws Exception {
        Decoding ours = Decoding.fast(table);
        DeserializationSchema<RowData> flink = table.newStockFormat().schema();
        flink.open(ours);
        for (byte[] record : records) {
            Decoding.Outcome expected = bare(flink, record);
            Decoding.Outcome actual = ours.decode(record);
            String description = table + " " + (record == null ? null : new String(record, UTF_8));
            assertThat(ours.describe(actual)).as(description).isEqualTo(ours.describe(expected));
            assertThat(actual.failed()).as(description).isEqualTo(expected.failed());
        }
        return ours;
    }

    /** What Flink's format gives, without its null rows. Endless output counts as a failure. */
    private static Decoding.Outcome bare(DeserializationSchema<RowData> flink, byte[] record) {
        List<RowData> rows = new ArrayList<>();
        Exception failure = null;
        try {
            flink.deserialize(record, new Collector<>() {
                @Override
                public void collect(RowData row) {
                    rows.add(row);
                    assertThat(rows.size()).isLessThan(ENDLESS);
                }

                @Override
                public void close() {}
            });
        } catch (IOException e) {
            failure = e;
        }
        return new Decoding.Outcome(
                rows.stream().filter(Objects::nonNull).toList(),
                rows.size() < ENDLESS ? failure : new IOException("Endless"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'a':1e999}", "{'a':{'x':-1e999}}", "{'d':1e999}", "{'d':-1e999}", "{'f':1e999}"})
    void numberTooLargeForADoubleBesideADecimalColumnIsReadAsTheStockFormatDoes(String row) {
        String json = row.replace('\'', '"');
        String columns = "a STRING, d DECIMAL(5, 2), f DOUBLE";

        new Differential(Table.of("json", columns)).check(json);
        new Differential(Table.of("debezium-json", columns)).check("{\"op\":\"c\",\"after\":" + json + "}");
    }
}
