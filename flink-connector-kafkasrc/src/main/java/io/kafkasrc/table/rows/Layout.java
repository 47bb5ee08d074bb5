package io.kafkasrc.table.rows;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.format.RowDecoder;
import io.kafkasrc.format.RowJoiner;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Which of a table's columns come from the key and which from the value, and in what formats. */
public final class Layout {
    private static final String FORMAT_METADATA_PREFIX = "value.";

    private final List<DataType> columnTypes;
    private final @Nullable Part key;
    private final Part value;
    private final boolean upsert;
    private final boolean fast;

    Layout(DataType physicalType, @Nullable Part key, Part value, boolean upsert, boolean fast) {
        this.columnTypes = DataType.getFieldDataTypes(physicalType);
        this.key = key;
        this.value = value;
        this.upsert = upsert;
        this.fast = fast;
    }

    /** Whether a record replaces the row with its key, and a tombstone deletes it. */
    public boolean isUpsert() {
        return upsert;
    }

    /** The kinds of row that the decoder gives. */
    public ChangelogMode changelogMode() {
        return upsert
                ? ChangelogMode.newBuilder()
                        .addContainedKind(RowKind.UPDATE_AFTER)
                        .addContainedKind(RowKind.DELETE)
                        .build()
                : value.format().decoding().getChangelogMode();
    }

    /** Every physical column, and no metadata. */
    public Selection allColumns() {
        return new Selection(IntStream.range(0, columnTypes.size()).boxed().toList(), List.of());
    }

    /** The metadata of the value's format, then ours. */
    public Map<String, DataType> readableMetadata() {
        Map<String, DataType> types = new LinkedHashMap<>();
        value.format()
                .decoding()
                .listReadableMetadata()
                .forEach((name, type) -> types.put(FORMAT_METADATA_PREFIX + name, type));
        for (Metadata metadata : Metadata.values()) {
            types.put(metadata.key(), metadata.type());
        }
        return types;
    }

    /** A decoder whose rows hold exactly {@code selection}. */
    public RecordDecoder<RowData> decoder(DynamicTableSource.Context context, Selection selection) {
        Selection fromValue = new Selection(
                selection.columns().stream().filter(value.columns()::contains).toList(),
                selection.metadata().stream()
                        .filter(name -> name.startsWith(FORMAT_METADATA_PREFIX))
                        .toList());
        // The value wins where both hold a column, so only a tombstone needs the key's copy.
        List<Integer> fromKey = selection.columns().stream()
                .filter(column -> keyColumns().contains(column)
                        && (upsert || !value.columns().contains(column)))
                .toList();
        List<Metadata> fromRecord = Arrays.stream(Metadata.values())
                .filter(metadata -> selection.metadata().contains(metadata.key()))
                .toList();

        // Even for no column, a key decides how many rows there are, and can be bad.
        RowDecoder keyDecoder = key == null || (fromKey.isEmpty() && key.alwaysGivesOneRow())
                ? null
                : key.decoder(context, fromKey, List.of(), fast);
        List<String> formatMetadata = fromValue.metadata().stream()
                .map(name -> name.substring(FORMAT_METADATA_PREFIX.length()))
                .toList();
        RowDecoder valueDecoder = value.decoder(context, fromValue.columns(), formatMetadata, fast);

        RowType type = rowType(selection);
        RowJoiner joiner = new RowJoiner(
                type,
                selection.positionsOf(new Selection(fromKey, List.of())),
                selection.positionsOf(fromValue),
                fromRecord.stream()
                        .mapToInt(metadata -> selection.positionOfMetadata(metadata.key()))
                        .toArray());
        return new TableDecoder(
                type, keyDecoder, valueDecoder, fromRecord, joiner, fromValue.equals(selection), upsert);
    }

    List<Integer> keyColumns() {
        return key == null ? List.of() : key.columns();
    }

    /** Every field is nullable, because formats and missing keys give nulls whatever the table declares. */
    RowType rowType(Selection selection) {
        Map<String, DataType> metadataTypes = readableMetadata();
        return RowType.of(Stream.concat(
                        selection.columns().stream().map(columnTypes::get),
                        selection.metadata().stream().map(name -> requireNonNull(metadataTypes.get(name), name)))
                .map(type -> type.getLogicalType().copy(true))
                .toArray(LogicalType[]::new));
    }
}
