package io.kafkasrc.format;

import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.util.ChildFirstClassLoader;

/** A table's format and columns, from which the installed Flink makes the stock format as it would for SQL. */
record Table(String format, Map<String, String> options, RowType type, List<String> metadataKeys, ClassLoader loader) {
    private static final ClassLoader CLASS_PATH = Table.class.getClassLoader();

    /** Options come as name, value, name, value. */
    static Table of(String format, String columns, String... options) {
        Map<String, String> map = new HashMap<>();
        for (int i = 0; i < options.length; i += 2) {
            map.put(options[i], options[i + 1]);
        }
        return of(format, (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", CLASS_PATH), map);
    }

    static Table of(String format, RowType type, Map<String, String> options) {
        ClassLoader loader = format.equals("avro-confluent") ? SqlJar.LOADER : CLASS_PATH;
        return new Table(format, options, (RowType) type.copy(false), List.of(), loader);
    }

    Table withMetadata(List<String> keys) {
        return new Table(format, options, type, keys, loader);
    }

    /** The same table, with the format from Flink's SQL jar, where Avro is relocated. */
    Table fromSqlJar() {
        return new Table(format, options, type, metadataKeys, SqlJar.LOADER);
    }

    int[] allColumns() {
        return IntStream.range(0, type.getFieldCount()).toArray();
    }

    StockFormat newStockFormat() {
        DecodingFormat<DeserializationSchema<RowData>> decoding = FactoryUtil.discoverFactory(
                        loader, DeserializationFormatFactory.class, format)
                .createDecodingFormat(null, Configuration.fromMap(options));
        List<RowType.RowField> metadata = metadataKeys.stream()
                .map(key -> new RowType.RowField(
                        key, decoding.listReadableMetadata().get(key).getLogicalType()))
                .toList();
        if (!metadataKeys.isEmpty()) {
            decoding.applyReadableMetadata(metadataKeys);
        }
        DeserializationSchema<RowData> schema =
                decoding.createRuntimeDecoder(new Context(), TypeConversions.fromLogicalToDataType(type));
        return new StockFormat(format, "", options, schema, type, metadata);
    }

    @Override
    public String toString() {
        return format + " " + options + " " + type + " " + metadataKeys;
    }

    /** Flink's SQL jar for Avro with a registry, loaded as a job's own jar is. */
    private static final class SqlJar {
        static final ClassLoader LOADER = load();

        private static ClassLoader load() {
            try {
                URL jar = Class.forName("org.apache.flink.avro.shaded.org.apache.avro.Schema", false, CLASS_PATH)
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation();
                return new ChildFirstClassLoader(new URL[] {jar}, CLASS_PATH, new String[] {"java."}, e -> {});
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static final class Context implements DynamicTableSource.Context {
        @Override
        public <T> TypeInformation<T> createTypeInformation(DataType type) {
            return createTypeInformation(type.getLogicalType());
        }

        @Override
        public <T> TypeInformation<T> createTypeInformation(LogicalType type) {
            return InternalTypeInfo.of(type);
        }

        @Override
        public DynamicTableSource.DataStructureConverter createDataStructureConverter(DataType type) {
            throw new UnsupportedOperationException();
        }
    }
}
