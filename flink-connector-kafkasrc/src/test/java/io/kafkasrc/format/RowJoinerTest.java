package io.kafkasrc.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class RowJoinerTest {
    private static final RowType KEYED = Table.of("json", "id INT NOT NULL, name STRING NOT NULL, topic STRING")
            .type();
    private static final Object[] TOPIC = {StringData.fromString("clicks")};

    private final RowJoiner joiner = new RowJoiner(KEYED, new int[] {0}, new int[] {0, 1}, new int[] {2});
    private final RowData key = parse("id INT", "{\"id\":1}");

    @Test
    void randomBinaryPartsGiveTheBytesThatFlinkWouldWrite() {
        for (int seed = 0; seed < 300; seed++) {
            Dice dice = new Dice(seed);
            // In every other case, metadata follows a value that holds all else, as in most tables.
            boolean appended = seed % 2 == 0;
            RowType type = new RandomTypes(dice, RandomTypes.Dialect.JSON).table();
            Table table = Table.of("json", appended ? nullable(type) : type, Map.of());
            List<LogicalType> types = table.type().getChildren();
            String record = new RandomJson(dice, table, false, false).row(table.type());
            int[] valueFields = appended
                    ? IntStream.range(0, dice.below(types.size() + 1)).toArray()
                    : dice.projection(types.size());
            int[] keyFields = dice.projection(appended ? valueFields.length : types.size());
            int[] rest = IntStream.range(0, types.size())
                    .filter(i -> IntStream.concat(Arrays.stream(keyFields), Arrays.stream(valueFields))
                            .noneMatch(used -> used == i))
                    .toArray();
            RowData expected = Decoding.stock(table).decode(record).rows().get(0);
            expected.setRowKind(dice.pick(List.of(RowKind.values())));

            RowData joined = new RowJoiner(table.type(), keyFields, valueFields, rest)
                    .join(
                            expected.getRowKind(),
                            new Decoding(table.newStockFormat(), keyFields, true)
                                    .decode(record)
                                    .rows()
                                    .get(0),
                            new Decoding(table.newStockFormat(), valueFields, true)
                                    .decode(record)
                                    .rows()
                                    .get(0),
                            Arrays.stream(rest)
                                    .mapToObj(i -> Rows.field(expected, types.get(i), i))
                                    .toArray());

            assertThat(joined).as("seed " + seed).isEqualTo(new RowDataSerializer(table.type()).toBinaryRow(expected));
        }
    }

    @Test
    void theValueWinsOverTheKey() {
        RowData row =
                joiner.join(RowKind.INSERT, key, parse("id INT, name STRING", "{\"id\":2,\"name\":\"x\"}"), TOPIC);

        assertThat(row).isInstanceOf(BinaryRowData.class);
        assertThat(Rows.describe(row, KEYED.getChildren())).isEqualTo("+I(2, 'x', 'clicks')");
    }

    @Test
    void aDeletedKeyHasNullsEvenInNotNullColumns() {
        assertThat(joiner.join(RowKind.DELETE, key, null, TOPIC))
                .isEqualTo(GenericRowData.ofKind(RowKind.DELETE, 1, null, TOPIC[0]));
    }

    @Test
    void aGenericPartGivesAGenericRow() {
        assertThat(joiner.join(RowKind.INSERT, key, GenericRowData.of(null, TOPIC[0]), TOPIC))
                .isEqualTo(GenericRowData.of(null, TOPIC[0], TOPIC[0]));
    }

    private static RowType nullable(RowType type) {
        return new RowType(type.getFields().stream()
                .map(field ->
                        new RowType.RowField(field.getName(), field.getType().copy(true)))
                .toList());
    }

    private static RowData parse(String columns, String json) {
        return Decoding.fast(Table.of("json", columns)).decode(json).rows().get(0);
    }
}
