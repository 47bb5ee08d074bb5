package io.kafkasrc.cli.ddl;

import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/**
 * How to read the keys or the values of a topic.
 *
 * @param options the format's, without any prefix
 */
record Layout(String format, Map<String, DataType> columns, Map<String, String> options) {
    static final String RAW = "raw";

    /** All of the bytes in one column. */
    static Layout raw(String column, boolean text) {
        return new Layout(RAW, Map.of(column, text ? DataTypes.STRING() : DataTypes.BYTES()), Map.of());
    }
}
