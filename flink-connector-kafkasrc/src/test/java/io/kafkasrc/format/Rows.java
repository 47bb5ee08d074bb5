package io.kafkasrc.format;

import java.util.HexFormat;
import java.util.List;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;

/** Looks at rows of any implementation through their getters. */
final class Rows {

    private Rows() {}

    /** Everything that a query could see of a row, the order of its maps included. */
    static String describe(RowData row, List<LogicalType> types) {
        StringBuilder text = new StringBuilder(row.getRowKind().shortString());
        if (row.getArity() != types.size()) {
            throw new AssertionError("A row has " + row.getArity() + " fields, for the types " + types);
        }
        appendRow(row, types, text);
        return text.toString();
    }

    static Object field(RowData row, LogicalType type, int index) {
        return row.isNullAt(index)
                ? null
                : RowData.createFieldGetter(type, index).getFieldOrNull(row);
    }

    /** The fields at {@code indexes}, in a generic row. */
    static GenericRowData project(RowData row, List<LogicalType> types, int[] indexes) {
        GenericRowData projected = new GenericRowData(row.getRowKind(), indexes.length);
        for (int i = 0; i < indexes.length; i++) {
            projected.setField(i, field(row, types.get(indexes[i]), indexes[i]));
        }
        return projected;
    }

    private static void appendRow(RowData row, List<LogicalType> types, StringBuilder text) {
        text.append('(');
        for (int i = 0; i < types.size(); i++) {
            append(field(row, types.get(i), i), types.get(i), text.append(i == 0 ? "" : ", "));
        }
        text.append(')');
    }

    private static void appendArray(ArrayData array, LogicalType type, StringBuilder text) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type);
        text.append('[');
        for (int i = 0; i < array.size(); i++) {
            append(array.isNullAt(i) ? null : getter.getElementOrNull(array, i), type, text.append(i == 0 ? "" : ", "));
        }
        text.append(']');
    }

    private static void append(Object value, LogicalType type, StringBuilder text) {
        List<LogicalType> children = type.getChildren();
        if (value instanceof RowData row) {
            appendRow(row, children, text);
        } else if (value instanceof ArrayData array) {
            appendArray(array, children.get(0), text);
        } else if (value instanceof MapData map) {
            appendArray(map.keyArray(), children.get(0), text);
            appendArray(map.valueArray(), children.size() == 2 ? children.get(1) : new IntType(), text.append("->"));
        } else if (value instanceof byte[] bytes) {
            text.append('x').append(HexFormat.of().formatHex(bytes));
        } else if (value instanceof StringData) {
            text.append('\'').append(value).append('\'');
        } else {
            text.append(value == null ? "NULL" : value);
        }
    }
}
