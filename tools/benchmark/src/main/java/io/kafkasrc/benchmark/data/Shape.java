package io.kafkasrc.benchmark.data;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/** The columns of a table, each with a way to make its values. */
public record Shape(String name, List<Column> columns) {
    /** A column. Its values are plain Java objects, lists and maps. */
    public record Column(String name, DataType type, Function<Random, Object> value) {}

    public DataType rowType() {
        return DataTypes.ROW(columns.stream()
                .map(column -> DataTypes.FIELD(column.name, column.type))
                .toList());
    }

    /** A fresh row, in the order of the columns. */
    Map<String, Object> row(Random random) {
        Map<String, Object> row = new LinkedHashMap<>();
        columns.forEach(column -> row.put(column.name, column.value.apply(random)));
        return row;
    }
}
