package io.kafkasrc.format.avro;

import io.kafkasrc.format.binary.Unsure;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Makes readers that pass over values, and fail where the stock format would fail on them. */
final class AvroSkippers {
    /** Whether the stock format skips these values too, which it does with fewer checks than it reads them. */
    private final boolean stockSkips;
    /** A recursive schema meets its records again. */
    private final IdentityHashMap<Object, AvroReader> records = new IdentityHashMap<>();

    private AvroSkippers(boolean stockSkips) {
        this.stockSkips = stockSkips;
    }

    static AvroReader of(Action action) {
        return new AvroSkippers(false).skipper(action);
    }

    /** For data that the reader's schema cannot take. The stock format has the words for it. */
    static AvroReader mismatch() {
        return (in, cells, i) -> {
            throw new Unsure("a writer's schema that does not fit the table");
        };
    }

    private AvroReader skipper(Action action) {
        return switch (action.kind()) {
            case "ERROR" -> mismatch();
            case "SKIP" -> new AvroSkippers(true).skipper(Action.resolve(action.writer(), action.writer()));
            case "READER_UNION" -> skipper(action.chosenBranch());
            case "WRITER_UNION" ->
                AvroReader.oneOf(action.branches().stream().map(this::skipper).toList());
            case "CONTAINER" -> items(action.writerType().equals("MAP"), skipper(action.item()));
            case "RECORD" -> record(action);
            case "ENUM" -> stockSkips ? (in, cells, i) -> in.readInt() : symbol(action.symbols());
            default -> primitive(action);
        };
    }

    private AvroReader primitive(Action action) {
        String type = action.writerType();
        return switch (type) {
            case "NULL" -> (in, cells, i) -> {};
            case "BOOLEAN" -> (in, cells, i) -> in.readBoolean();
            case "INT" -> (in, cells, i) -> in.readInt();
            case "LONG" -> (in, cells, i) -> in.readLong();
            case "FLOAT" -> (in, cells, i) -> in.readBits(Float.BYTES);
            case "DOUBLE" -> (in, cells, i) -> in.readBits(Double.BYTES);
            case "STRING", "BYTES" -> (in, cells, i) -> in.readBytes();
            case "FIXED" -> {
                int size = action.fixedSize();
                yield (in, cells, i) -> in.readFixed(size);
            }
            default -> throw new Unsure("the Avro type " + type);
        };
    }

    private static AvroReader symbol(List<Mirror> symbols) {
        return AvroReader.oneOf(symbols.stream()
                .<AvroReader>map(symbol -> symbol.target() == null ? mismatch() : (in, cells, i) -> {})
                .toList());
    }

    private AvroReader items(boolean keyed, AvroReader item) {
        return (in, cells, i) -> {
            for (int count = in.readBlock(stockSkips); count > 0; count = in.readBlock(stockSkips)) {
                for (int left = count; left > 0; left--) {
                    if (keyed) {
                        in.readBytes();
                    }
                    item.read(in, cells, i);
                }
            }
        };
    }

    private AvroReader record(Action action) {
        AvroReader known = records.get(action.action().target());
        if (known != null) {
            return known;
        }
        List<AvroReader> fields = new ArrayList<>();
        AvroReader reader = (in, cells, i) -> {
            in.enterRecord();
            for (AvroReader field : fields) {
                field.read(in, cells, i);
            }
            in.leaveRecord();
        };
        records.put(action.action().target(), reader);
        action.fields().forEach(field -> fields.add(skipper(field)));
        return reader;
    }
}
