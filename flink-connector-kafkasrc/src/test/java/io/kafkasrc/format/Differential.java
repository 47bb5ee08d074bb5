package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.api.BadRecordException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Checks that, for one table and projection, the fast decoder gives the stock format's rows and failures. */
final class Differential {
    /** The stock format allocates what such a record declares, so it is not asked. */
    private static final Pattern PAST_AVRO_LIMITS =
            Pattern.compile("declares a \\w+ of (-\\d+|\\d{7,}) |more than it can hold|deep");
    /** As a decimal, such a number keeps the stock format busy for minutes. */
    private static final Pattern HUGE_EXPONENT = Pattern.compile("[\\d.][eE][+-]?\\d{5}");

    private final Table table;
    private final int[] projection;
    private final int[] producedColumns;
    private final Decoding fast;
    private final Decoding stock;
    private final RowDataSerializer serializer;
    private final boolean hasTextDecimals;
    private Decoding stockOnProjection;

    Differential(Table table, int[] projection) {
        this.table = table;
        this.projection = projection;
        fast = new Decoding(table.newStockFormat(), projection, true);
        stock = Decoding.stock(table);
        producedColumns = IntStream.concat(
                        Arrays.stream(projection),
                        IntStream.range(
                                table.type().getFieldCount(), stock.types().size()))
                .toArray();
        serializer = new RowDataSerializer(fast.types().toArray(LogicalType[]::new));
        hasTextDecimals = isText() && table.type().toString().contains("DECIMAL");
    }

    Differential(Table table) {
        this(table, table.allColumns());
    }

    /** How a record went. */
    enum Path {
        FAST,
        HANDED_OVER,
        NOT_COMPARED
    }

    Path check(String message) {
        return check(message.getBytes(UTF_8));
    }

    Path check(byte[] message) {
        if (hasTextDecimals
                && message != null
                && HUGE_EXPONENT.matcher(new String(message, UTF_8)).find()) {
            return Path.NOT_COMPARED;
        }
        long handedOver = fast.handedOver();
        Decoding.Outcome ours = fast.decode(message);
        Path path = fast.handedOver() == handedOver ? Path.FAST : Path.HANDED_OVER;
        if (path == Path.FAST && ours.failed()) {
            require(ours.failure() instanceof BadRecordException, "only refusals", message, ours);
            if (PAST_AVRO_LIMITS.matcher(ours.failure().getMessage()).find()) {
                return Path.NOT_COMPARED;
            }
        }
        if (table.format().endsWith("json") && message != null && new String(message, ISO_8859_1).contains("\u00ff")) {
            // Flink's parser pads the names that it remembers with this byte, so it takes or refuses a name that has
            // one
            // depending on earlier records. Two stock formats need not agree, but one has to be asked.
            require(path == Path.HANDED_OVER, "a hand-over", message, ours);
            return Path.NOT_COMPARED;
        }
        Decoding.Outcome theirs = stock.decode(message);
        if (theirs.failed() && !ours.failed() && table.format().endsWith("json")) {
            // A value of the wrong type in a column that is not read need not fail.
            Decoding.Outcome lenient = stockOnProjection().decode(message);
            theirs = lenient.failed() ? theirs : lenient;
        }
        require(ours.failed() == theirs.failed(), "stock failure " + theirs.failed(), message, ours);
        require(ours.rows().size() == theirs.rows().size(), theirs.rows().size() + " rows", message, ours);
        for (int i = 0; i < ours.rows().size(); i++) {
            compare(ours, i, Rows.project(theirs.rows().get(i), stock.types(), producedColumns), message);
        }
        return path;
    }

    private boolean isText() {
        return table.format().matches(".*json|csv");
    }

    private void compare(Decoding.Outcome ours, int index, RowData expected, byte[] message) {
        RowData actual = ours.rows().get(index);
        String description = Rows.describe(expected, fast.types());
        require(Rows.describe(actual, fast.types()).equals(description), description, message, ours);
        if (actual instanceof BinaryRowData) {
            require(actual.equals(serializer.toBinaryRow(expected)), "the bytes of Flink's own writer", message, ours);
        }
    }

    /** The stock format on a table whose other columns have names that no record uses. */
    private Decoding stockOnProjection() {
        if (stockOnProjection == null) {
            List<RowType.RowField> fields = new ArrayList<>(table.type().getFields());
            for (int i = 0; i < fields.size(); i++) {
                int column = i;
                if (Arrays.stream(projection).noneMatch(kept -> kept == column)) {
                    fields.set(
                            i,
                            new RowType.RowField("not read " + i, fields.get(i).getType()));
                }
            }
            Map<String, String> options = new HashMap<>(table.options());
            if (!fields.equals(table.type().getFields())) {
                options.remove("fail-on-missing-field");
            }
            stockOnProjection = Decoding.stock(
                    Table.of(table.format(), new RowType(fields), options).withMetadata(table.metadataKeys()));
        }
        return stockOnProjection;
    }

    private void require(boolean holds, String expected, byte[] message, Decoding.Outcome ours) {
        if (!holds) {
            String record = message == null
                    ? "null"
                    : isText() ? new String(message, UTF_8) : HexFormat.of().formatHex(message);
            throw new AssertionError(
                    "%s, projection %s%nrecord:   %s%nexpected: %s%nactual:   %s"
                            .formatted(table, Arrays.toString(projection), record, expected, fast.describe(ours)),
                    ours.failure());
        }
    }
}
