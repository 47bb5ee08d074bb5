package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.MapLayout;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Workspace;
import io.kafkasrc.format.text.FineTimestamps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The {@code debezium-json} format: a change event, with or without its schema envelope, gives one row or two. */
public final class DebeziumRowDecoder implements FastDecoder {
    private static final LogicalType STRING = VarCharType.STRING_TYPE;
    private static final ValueReader UNUSED = (in, cells, index) -> in.skipValue(0);

    // The cells of the event. With an envelope, "payload" and "schema" are the envelope's.
    private static final List<String> NAMES = List.of("before", "after", "op", "ts_ms", "source", "schema");
    private static final int BEFORE = 0;
    private static final int AFTER = 1;
    private static final int OP = 2;
    private static final int TIMESTAMP = 3;
    private static final int SOURCE = 4;
    private static final int SCHEMA = 5;
    private static final List<String> ENVELOPE_NAMES = List.of("payload", "schema");

    private final JsonScanner in = new JsonScanner();
    private final Cells event = new Cells(NAMES.size());
    private final Cells envelope = new Cells(ENVELOPE_NAMES.size());
    private final MapLayout source = new MapLayout(new MapType(STRING, STRING));
    private final Cells before;
    private final Cells after;
    private final ObjectReader root;
    private final boolean enveloped;
    private final int firstMetadata;
    private final List<Metadata> metadata;
    private final RowLayout layout;

    /** Fills the cell of one metadata column, once the event is read. */
    private interface Metadata {
        void fill(Cells row, int index);
    }

    private DebeziumRowDecoder(
            RowType type, int[] projection, List<RowType.RowField> columns, JsonOptions options, boolean enveloped) {
        this.enveloped = enveloped;
        firstMetadata = type.getFieldCount();
        List<LogicalType> types = new ArrayList<>(type.getChildren());
        columns.forEach(column -> types.add(column.getType()));
        before = new Cells(types.size());
        after = new Cells(types.size());
        layout = new RowLayout(
                types,
                IntStream.concat(Arrays.stream(projection), IntStream.range(firstMetadata, types.size()))
                        .toArray());
        List<String> keys = columns.stream().map(RowType.RowField::getName).toList();
        metadata = keys.stream().map(this::metadata).toList();

        ValueReaders readers = new ValueReaders(options, type);
        ValueReader schema = keys.contains("schema") ? readers.reader(STRING) : UNUSED;
        ObjectReader eventReader = new ObjectReader(
                NAMES,
                List.of(
                        marking(readers.fields(type, projection, before)),
                        marking(readers.fields(type, projection, after)),
                        readers.reader(STRING),
                        keys.contains("ingestion-timestamp") ? readers.reader(new BigIntType()) : UNUSED,
                        keys.stream().anyMatch(key -> key.startsWith("source.")) ? readers.map(source, STRING) : UNUSED,
                        enveloped ? UNUSED : schema),
                event,
                false);
        root = enveloped
                ? new ObjectReader(ENVELOPE_NAMES, List.of(marking(eventReader), schema), envelope, false)
                : eventReader;
    }

    /**
     * A decoder for the projected fields of {@code type}, followed by metadata columns that are named by their keys.
     *
     * @throws Unsure if only the stock format takes the type or the metadata
     */
    public static FastDecoder of(
            RowType type, int[] projection, List<RowType.RowField> metadata, JsonOptions options, boolean enveloped) {
        return new FineTimestamps(
                type,
                projection,
                metadata.stream().map(RowType.RowField::getType).toList(),
                actual -> new DebeziumRowDecoder(actual, projection, metadata, options, enveloped));
    }

    /** Whether a message is a JSON object with a member of the given name. */
    public static boolean hasMember(byte[] message, String name) {
        JsonScanner in = new JsonScanner();
        try {
            in.start(message, 0, message.length);
            for (boolean more = in.enter('{', '}'); more; more = in.hasNext('}')) {
                if (in.workspace.holds(in.readName(), name.getBytes(UTF_8))) {
                    return true;
                }
                in.skipValue(0);
            }
            return false;
        } catch (Unsure e) {
            return false;
        }
    }

    @Override
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) {
        if (bytes == null || length == 0) {
            return;
        }
        in.start(bytes, offset, length);
        root.read(in);
        in.finish();
        if ((enveloped && envelope.isNull(0)) || event.isNull(OP) || Workspace.length(event.get(OP)) != 1) {
            throw unknownOperation();
        }
        switch (in.workspace.bytes()[Workspace.start(event.get(OP))]) {
            case 'c', 'r' -> out.collect(row(AFTER, RowKind.INSERT));
            case 'd' -> out.collect(row(BEFORE, RowKind.DELETE));
            case 'u' -> {
                RowData old = row(BEFORE, RowKind.UPDATE_BEFORE);
                RowData updated = row(AFTER, RowKind.UPDATE_AFTER);
                out.collect(old);
                out.collect(updated);
            }
            default -> throw unknownOperation();
        }
    }

    private RowData row(int image, RowKind kind) {
        if (event.isNull(image)) {
            throw new Unsure("a change event without its row");
        }
        Cells cells = image == BEFORE ? before : after;
        for (int i = 0; i < metadata.size(); i++) {
            metadata.get(i).fill(cells, firstMetadata + i);
        }
        RowData row = layout.toRow(cells, in.workspace);
        row.setRowKind(kind);
        return row;
    }

    private Metadata metadata(String key) {
        return switch (key) {
            case "schema" -> (row, i) -> row.copy(i, enveloped ? envelope : event, enveloped ? 1 : SCHEMA);
            case "ingestion-timestamp" -> (row, i) -> row.copy(i, event, TIMESTAMP);
            case "source.properties" -> (row, i) -> row.copy(i, event, SOURCE);
            case "source.database" -> sourceProperty("db");
            case "source.schema" -> sourceProperty("schema");
            case "source.table" -> sourceProperty("table");
            case "source.timestamp" -> asMillis(sourceProperty("ts_ms"));
            default -> throw new Unsure("the metadata '" + key + "'");
        };
    }

    private Metadata sourceProperty(String name) {
        byte[] key = name.getBytes(UTF_8);
        return (row, i) -> {
            int entry = event.isNull(SOURCE) ? -1 : source.indexOf(key, in.workspace);
            if (entry >= 0) {
                row.copy(i, source.values(), entry);
            }
        };
    }

    private Metadata asMillis(Metadata text) {
        return (row, i) -> {
            text.fill(row, i);
            if (!row.isNull(i)) {
                long range = row.get(i);
                String digits =
                        new String(in.workspace.bytes(), Workspace.start(range), Workspace.length(range), UTF_8);
                try {
                    row.set(i, Long.parseLong(digits));
                } catch (NumberFormatException e) {
                    throw new Unsure("a source timestamp that is no number");
                }
            }
        };
    }

    /** Reads an object into its own cells, and marks in the outer cell that it was there. */
    private static ValueReader marking(ObjectReader object) {
        return (in, cells, index) -> {
            object.read(in);
            cells.set(index, 0);
        };
    }

    private static Unsure unknownOperation() {
        return new Unsure("a change event without a known operation");
    }
}
