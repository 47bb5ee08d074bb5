package io.kafkasrc.table.rows;

import static io.kafkasrc.table.options.Options.FORMAT;
import static io.kafkasrc.table.options.Options.KEY_FIELDS;
import static io.kafkasrc.table.options.Options.KEY_FIELDS_PREFIX;
import static io.kafkasrc.table.options.Options.KEY_FORMAT;
import static io.kafkasrc.table.options.Options.VALUE_FIELDS_INCLUDE;
import static io.kafkasrc.table.options.Options.VALUE_FORMAT;
import static io.kafkasrc.table.options.TableOptions.refusal;

import io.kafkasrc.config.NearestName;
import io.kafkasrc.table.options.Options;
import io.kafkasrc.table.options.TableOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** Works out a table's {@link Layout} from its schema and options. */
public final class Layouts {
    /** The values of {@code value.fields-include}. */
    public enum ValueFields {
        ALL,
        EXCEPT_KEY
    }

    private final FactoryUtil.TableFactoryHelper helper;
    private final TableOptions options;
    private final DataType physicalType;
    private final List<String> names;
    private final List<Integer> primaryKey;

    public Layouts(DynamicTableFactory.Context context, FactoryUtil.TableFactoryHelper helper, TableOptions options) {
        this.helper = helper;
        this.options = options;
        this.physicalType = context.getPhysicalRowDataType();
        this.names = DataType.getFieldNames(physicalType);
        this.primaryKey = Arrays.stream(context.getPrimaryKeyIndexes()).boxed().toList();
    }

    /** The layout of a {@code kafkasrc} table. */
    public Layout plain() {
        if (options.has(FORMAT)
                && options.has(VALUE_FORMAT)
                && !options.get(FORMAT).equals(options.get(VALUE_FORMAT))) {
            throw refusal("'%s' and '%s' are the same setting, but differ.", FORMAT.key(), VALUE_FORMAT.key());
        }
        Part.Format value = format(options.has(VALUE_FORMAT) && !options.has(FORMAT) ? VALUE_FORMAT : FORMAT);
        if (!primaryKey.isEmpty() && value.isInsertOnly()) {
            throw refusal(
                    "The format '%s' gives only inserts, so nothing keeps the PRIMARY KEY unique. Remove it, or use"
                            + " 'connector' = 'upsert-kafkasrc'.",
                    value.identifier());
        }
        List<Integer> keyColumns = keyFields();
        if (keyColumns.isEmpty() == options.has(KEY_FORMAT)) {
            throw refusal("'%s' and '%s' go together, but only one is set.", KEY_FORMAT.key(), KEY_FIELDS.key());
        }
        return layout(keyColumns, value, false);
    }

    /** The layout of an {@code upsert-kafkasrc} table. */
    public Layout upsert() {
        if (primaryKey.isEmpty()) {
            throw refusal("An upsert table needs a PRIMARY KEY: the columns that the key of a record holds.");
        }
        Part.Format value = format(VALUE_FORMAT);
        value.requireInsertOnly("the value of an upsert table");
        return layout(primaryKey, value, true);
    }

    private Layout layout(List<Integer> keyColumns, Part.Format value, boolean upsert) {
        String prefix = options.get(KEY_FIELDS_PREFIX).orElse("");
        boolean valueHoldsKey =
                options.choice(VALUE_FIELDS_INCLUDE, ValueFields.class).orElse(ValueFields.ALL) == ValueFields.ALL;
        if (valueHoldsKey && !prefix.isEmpty()) {
            throw refusal("'%s' needs '%s' = 'EXCEPT_KEY'.", KEY_FIELDS_PREFIX.key(), VALUE_FIELDS_INCLUDE.key());
        }
        List<Integer> valueColumns = IntStream.range(0, names.size())
                .boxed()
                .filter(column -> valueHoldsKey || !keyColumns.contains(column))
                .toList();
        return new Layout(
                physicalType,
                key(keyColumns, prefix),
                new Part(value, valueColumns, rowOf(valueColumns, "")),
                upsert,
                options.get(Options.FAST_DECODERS).orElse(true));
    }

    private @Nullable Part key(List<Integer> columns, String prefix) {
        if (columns.isEmpty()) {
            return null;
        }
        Part.Format format = format(KEY_FORMAT);
        format.requireInsertOnly("a key");
        for (int column : columns) {
            if (!names.get(column).startsWith(prefix)) {
                throw refusal(
                        "'%s' is '%s', but the key column '%s' does not start with it.",
                        KEY_FIELDS_PREFIX.key(), prefix, names.get(column));
            }
        }
        return new Part(format, columns, rowOf(columns, prefix));
    }

    private List<Integer> keyFields() {
        List<String> fields = options.list(KEY_FIELDS);
        for (String field : fields) {
            if (!names.contains(field)) {
                throw refusal(
                        "'%s' names '%s', which is not one of the physical columns %s.%s",
                        KEY_FIELDS.key(),
                        field,
                        names,
                        field.contains(",") ? " Separate names with ';'." : NearestName.hint(field, names));
            }
        }
        if (Set.copyOf(fields).size() < fields.size()) {
            throw refusal("'%s' names a column twice.", KEY_FIELDS.key());
        }
        return fields.stream().map(names::indexOf).toList();
    }

    private Part.Format format(ConfigOption<String> option) {
        String identifier = options.get(option).orElseThrow(() -> refusal("Set '%s', say to 'json'.", option.key()));
        // First, because it copies the format's options that the catalog overrides in a compiled plan.
        var decoding = helper.discoverDecodingFormat(DeserializationFormatFactory.class, option);
        return new Part.Format(
                option, identifier, options.under(FactoryUtil.getFormatPrefix(option, identifier)), decoding);
    }

    private DataType rowOf(List<Integer> columns, String prefix) {
        List<DataTypes.Field> fields = DataType.getFields(physicalType);
        return DataTypes.ROW(columns.stream()
                        .map(fields::get)
                        .map(field -> DataTypes.FIELD(field.getName().substring(prefix.length()), field.getDataType()))
                        .toList())
                .notNull();
    }
}
