package io.kafkasrc.format.json;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.text.FineTimestamps;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The {@code json} format: one object, one row. */
public final class JsonRowDecoder implements FastDecoder {
    private final JsonScanner in = new JsonScanner();
    private final ObjectReader fields;
    private final RowLayout layout;

    private JsonRowDecoder(RowType type, int[] projection, JsonOptions options) {
        fields = new ValueReaders(options, type).fields(type, projection, new Cells(type.getFieldCount()));
        layout = new RowLayout(type.getChildren(), projection);
    }

    /**
     * A decoder for the projected fields of {@code type}.
     *
     * @throws Unsure if only the stock format takes the type
     */
    public static FastDecoder of(RowType type, int[] projection, JsonOptions options) {
        return new FineTimestamps(
                type, projection, List.of(), actual -> new JsonRowDecoder(actual, projection, options));
    }

    @Override
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) {
        if (bytes == null || length == 0) {
            return;
        }
        in.start(bytes, offset, length);
        Cells cells = fields.read(in);
        in.finish();
        out.collect(layout.toRow(cells, in.workspace));
    }
}
