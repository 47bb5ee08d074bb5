package io.kafkasrc.format.raw;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Words;
import io.kafkasrc.format.binary.Workspace;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The {@code raw} format: the bytes are the one column's value. Text is UTF-8, which a row holds as it is. */
public final class RawRowDecoder implements FastDecoder {
    private static final int ANY_SIZE = -1;

    private final Workspace workspace = new Workspace();
    private final Cells cells = new Cells(1);
    private final RowLayout layout;
    private final int size;
    private final boolean isBoolean;
    private final boolean bigEndian;

    /**
     * A decoder for a column of the given type, which {@code projection} keeps or not.
     *
     * @throws Unsure if only the stock format takes the type
     */
    public RawRowDecoder(LogicalType type, int[] projection, boolean bigEndian) {
        size = switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> ANY_SIZE;
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE ->
                BinaryArrayData.calculateFixLengthPartSize(type);
            default -> throw new Unsure("the type " + type);
        };
        layout = new RowLayout(List.of(type), projection);
        isBoolean = type.is(LogicalTypeRoot.BOOLEAN);
        this.bigEndian = bigEndian;
    }

    @Override
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) {
        workspace.clear();
        if (bytes == null) {
            cells.setNull(0);
        } else if (size == ANY_SIZE) {
            cells.set(0, workspace.add(bytes, offset, length));
        } else if (length == size) {
            cells.set(0, number(Words.get(workspace.load(bytes, offset, length), 0)));
        } else {
            throw new Unsure("a value of the wrong size");
        }
        out.collect(layout.toRow(cells, workspace));
    }

    private long number(long word) {
        if (isBoolean) {
            return word == 0 ? 0 : 1;
        }
        return bigEndian ? Long.reverseBytes(word) >>> (Long.SIZE - size * Byte.SIZE) : word;
    }
}
