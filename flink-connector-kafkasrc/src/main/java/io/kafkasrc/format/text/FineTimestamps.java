package io.kafkasrc.format.text;

import io.kafkasrc.format.binary.FastDecoder;
import io.kafkasrc.format.binary.Unsure;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Serves topics whose timestamps are finer than their columns, such as microseconds in a TIMESTAMP(3).
 *
 * <p>The stock format's rows keep those digits, and a binary row has no room for them. From the first such record on,
 * records are decoded as if every timestamp had nine digits, and then turned into generic rows.
 */
public final class FineTimestamps implements FastDecoder {
    private final FastDecoder asDeclared;
    private final Supplier<FastDecoder> widenedFactory;
    private final UnaryOperator<Object> toGeneric;
    private @Nullable FastDecoder widened;

    /** Thrown for a timestamp that is finer than its column. */
    static final class Needed extends Unsure {
        private static final long serialVersionUID = 1L;

        Needed() {
            super("a timestamp that is finer than its column");
        }
    }

    /** Wraps the decoders that {@code factory} makes for a physical type, whose rows end in {@code metadata}. */
    public FineTimestamps(
            RowType type, int[] projection, List<LogicalType> metadata, Function<RowType, FastDecoder> factory) {
        RowType wide = (RowType) widen(type);
        asDeclared = factory.apply(type);
        widenedFactory = () -> factory.apply(wide);
        List<LogicalType> produced = new ArrayList<>();
        Arrays.stream(projection).mapToObj(wide::getTypeAt).forEach(produced::add);
        produced.addAll(metadata);
        toGeneric = rowToGeneric(produced);
    }

    @Override
    public void decode(byte @Nullable [] bytes, int offset, int length, Collector<RowData> out) throws IOException {
        if (widened == null) {
            try {
                asDeclared.decode(bytes, offset, length, out);
                return;
            } catch (Needed e) {
                widened = widenedFactory.get();
            }
        }
        widened.decode(bytes, offset, length, new Collector<>() {
            @Override
            public void collect(RowData row) {
                out.collect((RowData) toGeneric.apply(row));
            }

            @Override
            public void close() {}
        });
    }

    private static LogicalType widen(LogicalType type) {
        boolean nullable = type.isNullable();
        return switch (type.getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE -> new TimestampType(nullable, 9);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> new LocalZonedTimestampType(nullable, 9);
            case ARRAY -> new ArrayType(nullable, widen(((ArrayType) type).getElementType()));
            case MAP -> new MapType(nullable, ((MapType) type).getKeyType(), widen(((MapType) type).getValueType()));
            case ROW ->
                new RowType(
                        nullable,
                        ((RowType) type)
                                .getFields().stream()
                                        .map(field -> new RowType.RowField(field.getName(), widen(field.getType())))
                                        .toList());
            default -> type;
        };
    }

    /** Makes a value independent of the precision that it was stored with. */
    private static UnaryOperator<Object> toGeneric(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case ROW -> rowToGeneric(type.getChildren());
            case ARRAY -> {
                Function<ArrayData, Object[]> elements = elements(((ArrayType) type).getElementType());
                yield array -> new GenericArrayData(elements.apply((ArrayData) array));
            }
            case MAP -> mapToGeneric((MapType) type);
            default -> UnaryOperator.identity();
        };
    }

    private static UnaryOperator<Object> rowToGeneric(List<LogicalType> types) {
        List<RowData.FieldGetter> getters = IntStream.range(0, types.size())
                .mapToObj(i -> RowData.createFieldGetter(types.get(i), i))
                .toList();
        List<UnaryOperator<Object>> fields =
                types.stream().map(FineTimestamps::toGeneric).toList();
        return binary -> {
            RowData row = (RowData) binary;
            GenericRowData generic = new GenericRowData(row.getRowKind(), getters.size());
            for (int i = 0; i < getters.size(); i++) {
                Object value = getters.get(i).getFieldOrNull(row);
                generic.setField(i, value == null ? null : fields.get(i).apply(value));
            }
            return generic;
        };
    }

    private static UnaryOperator<Object> mapToGeneric(MapType type) {
        Function<ArrayData, Object[]> keysOf = elements(type.getKeyType());
        Function<ArrayData, Object[]> valuesOf = elements(type.getValueType());
        return binary -> {
            Object[] keys = keysOf.apply(((MapData) binary).keyArray());
            Object[] values = valuesOf.apply(((MapData) binary).valueArray());
            Map<Object, Object> map = new LinkedHashMap<>();
            for (int i = 0; i < keys.length; i++) {
                map.put(keys[i], values[i]);
            }
            return new GenericMapData(map);
        };
    }

    private static Function<ArrayData, Object[]> elements(LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type);
        UnaryOperator<Object> element = toGeneric(type);
        Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(type);
        return array -> {
            Object[] values = (Object[]) Array.newInstance(elementClass, array.size());
            for (int i = 0; i < values.length; i++) {
                Object value = getter.getElementOrNull(array, i);
                values[i] = value == null ? null : element.apply(value);
            }
            return values;
        };
    }
}
