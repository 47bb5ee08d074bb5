package io.kafkasrc.format;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A Flink format as a table declares it. Its rows and failures define what {@link RowDecoder} gives.
 *
 * @param identifier the format's name, such as {@code json}
 * @param optionPrefix what precedes the identifier in the table's options: {@code "key."}, {@code "value."} or nothing
 * @param options the format's options, without prefix and identifier, such as {@code ignore-parse-errors}
 * @param schema the format's own decoder, which gives all of {@code physicalType} and then the metadata
 * @param physicalType every column that the format holds, whether the query needs it or not
 * @param metadata the format metadata that {@code schema} appends, in order, each named by its key
 */
public record StockFormat(
        String identifier,
        String optionPrefix,
        Map<String, String> options,
        DeserializationSchema<RowData> schema,
        RowType physicalType,
        List<RowType.RowField> metadata)
        implements Serializable {

    /** Copies the collections. */
    public StockFormat {
        options = Map.copyOf(options);
        metadata = List.copyOf(metadata);
    }

    /** The value of a boolean option. */
    public boolean flag(String option, boolean byDefault) {
        String value = options.get(option);
        return value == null ? byDefault : Boolean.parseBoolean(value.trim());
    }

    /** An option's name as the user writes it. */
    String optionName(String option) {
        return optionPrefix + identifier + "." + option;
    }
}
