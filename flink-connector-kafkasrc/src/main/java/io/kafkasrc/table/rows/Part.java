package io.kafkasrc.table.rows;

import static io.kafkasrc.table.options.TableOptions.refusal;
import static java.util.Objects.requireNonNull;

import io.kafkasrc.format.RowDecoder;
import io.kafkasrc.format.StockFormat;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * The key or the value of a table's records.
 *
 * @param columns the table's physical columns that the part holds, by index
 * @param type those columns as the format knows them
 */
record Part(Format format, List<Integer> columns, DataType type) {

    /**
     * A format as the table declares it.
     *
     * @param option the option that names it
     * @param options its own options, without their prefix
     */
    record Format(
            ConfigOption<String> option,
            String identifier,
            Map<String, String> options,
            DecodingFormat<DeserializationSchema<RowData>> decoding) {

        boolean isInsertOnly() {
            return decoding.getChangelogMode().containsOnly(RowKind.INSERT);
        }

        void requireInsertOnly(String role) {
            if (!isInsertOnly()) {
                throw refusal("'%s' cannot be '%s': %s cannot be a changelog.", option.key(), identifier, role);
            }
        }
    }

    /** Whether any bytes give exactly one row, so that decoding them for no column tells nothing. */
    boolean alwaysGivesOneRow() {
        return format.identifier().equals("raw")
                && columns.size() == 1
                && type.getChildren()
                        .get(0)
                        .getLogicalType()
                        .isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING);
    }

    /** A decoder whose rows hold {@code wanted} of the table's columns, then the format's {@code metadata}. */
    RowDecoder decoder(DynamicTableSource.Context context, List<Integer> wanted, List<String> metadata, boolean fast) {
        DecodingFormat<DeserializationSchema<RowData>> decoding = format.decoding();
        Map<String, DataType> offered = decoding.listReadableMetadata();
        if (!offered.isEmpty()) {
            // All scans that the planner copies from one share the format, so it is told only now.
            decoding.applyReadableMetadata(metadata);
        }
        String option = format.option().key();
        StockFormat stock = new StockFormat(
                format.identifier(),
                option.substring(0, option.lastIndexOf('.') + 1),
                format.options(),
                decoding.createRuntimeDecoder(context, type),
                (RowType) type.getLogicalType(),
                metadata.stream()
                        .map(key -> new RowType.RowField(
                                key, requireNonNull(offered.get(key)).getLogicalType()))
                        .toList());
        return RowDecoder.of(stock, wanted.stream().mapToInt(columns::indexOf).toArray(), fast);
    }
}
