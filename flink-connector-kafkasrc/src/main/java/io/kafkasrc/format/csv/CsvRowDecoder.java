package io.kafkasrc.format.csv;

import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.RowLayout;
import io.kafkasrc.format.binary.Step;
import io.kafkasrc.format.binary.Steps;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.text.FineTimestamps;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The {@code csv} format: one line, one row. Columns that are not needed are read too, since they can be bad. */
public final class CsvRowDecoder implements FastDecoder {
    private final CsvScanner in;
    private final Cells cells;
    private final Steps<CsvScanner, RuntimeException> fields;
    private final RowLayout layout;

    private CsvRowDecoder(RowType type, int[] projection, CsvOptions options) {
        in = new CsvScanner(options);
        cells = new Cells(type.getFieldCount());
        FieldReaders readers = new FieldReaders(options);
        fields = new Steps<>(IntStream.range(0, type.getFieldCount())
                .mapToObj(i -> new Field(readers.reader(type.getTypeAt(i)), i))
                .toList());
        layout = new RowLayout(type.getChildren(), projection);
    }

    /**
     * A decoder for the projected fields of {@code type}.
     *
     * @throws Unsure if only the stock format takes the type
     */
    public static FastDecoder of(RowType type, int[] projection, CsvOptions options) {
        return new FineTimestamps(
                type, projection, List.of(), actual -> new CsvRowDecoder(actual, projection, options));
    }

    @Override
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) {
        if (bytes == null) {
            return;
        }
        in.start(bytes, offset, length);
        fields.run(in, cells, 0);
        in.finish();
        out.collect(layout.toRow(cells, in.workspace));
    }

    private record Field(FieldReader reader, int index) implements Step<CsvScanner, RuntimeException> {
        @Override
        public void run(CsvScanner in, Cells cells, int base) {
            if (index > 0) {
                in.skipDelimiter();
            }
            reader.read(in.readField(), in.workspace, cells, index);
        }
    }
}
