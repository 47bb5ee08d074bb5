package io.kafkasrc.cli.ddl;

import io.kafkasrc.cli.Report;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.utils.EncodingUtils;
import org.jspecify.annotations.Nullable;

/** A {@code CREATE TABLE} statement, in its parts and as text. */
record CreateTable(
        String table, List<Column> columns, Map<String, String> options, List<String> notes, String statement)
        implements Report {

    /** One column. {@code metadata} is its key if it is a metadata column. */
    record Column(String name, String type, @Nullable String metadata) {
        String definition() {
            return identifier(name) + " " + type
                    + (metadata == null ? "" : " METADATA FROM " + literal(metadata) + " VIRTUAL");
        }
    }

    /**
     * The statement for a topic.
     *
     * @param key null if no record has one
     * @param source the options that say what to read, and where
     */
    static CreateTable of(
            String table, Map<String, String> source, @Nullable Layout key, Layout value, List<String> notes) {
        List<Column> columns = new ArrayList<>();
        Map<String, String> options = new LinkedHashMap<>(source);
        Set<String> taken = new HashSet<>(value.columns().keySet());
        if (key != null) {
            String prefix = freePrefix(
                    key.format().equals(Layout.RAW) ? "kafka_" : "key_",
                    key.columns().keySet(),
                    taken);
            key.columns().forEach((name, type) -> columns.add(column(prefix + name, type)));
            addFormat("key", key, options);
            options.put("key.fields", columns.stream().map(Column::name).collect(Collectors.joining(";")));
            options.put("key.fields-prefix", prefix);
            options.put("value.fields-include", "EXCEPT_KEY");
            columns.forEach(column -> taken.add(column.name));
        }
        value.columns().forEach((name, type) -> columns.add(column(name, type)));
        addFormat("value", value, options);

        String prefix = freePrefix("kafka_", Set.of("partition", "offset", "timestamp"), taken);
        columns.add(new Column(prefix + "partition", "INT", "partition"));
        columns.add(new Column(prefix + "offset", "BIGINT", "offset"));
        columns.add(new Column(prefix + "timestamp", "TIMESTAMP_LTZ(3)", "timestamp"));
        return new CreateTable(
                table, columns, options, notes, statement(table, columns, prefix + "timestamp", options));
    }

    private static Column column(String name, DataType type) {
        return new Column(name, type.getLogicalType().asSummaryString(), null);
    }

    private static void addFormat(String side, Layout layout, Map<String, String> options) {
        options.put(side + ".format", layout.format());
        layout.options().forEach((name, value) -> options.put(side + "." + layout.format() + "." + name, value));
    }

    private static String freePrefix(String prefix, Set<String> names, Set<String> taken) {
        return names.stream().anyMatch(name -> taken.contains(prefix + name))
                ? freePrefix(prefix + "_", names, taken)
                : prefix;
    }

    private static String statement(String table, List<Column> columns, String time, Map<String, String> options) {
        StringJoiner body = new StringJoiner(",\n  ", "CREATE TABLE " + identifier(table) + " (\n  ", "\n)");
        columns.forEach(column -> body.add(column.definition()));
        body.add("WATERMARK FOR " + identifier(time) + " AS " + identifier(time) + " - INTERVAL '5' SECOND");
        StringJoiner with = new StringJoiner(",\n  ", " WITH (\n  ", "\n);");
        options.forEach((name, value) -> with.add(literal(name) + " = " + literal(value)));
        return body.toString() + with;
    }

    private static String identifier(String name) {
        return EncodingUtils.escapeIdentifier(name);
    }

    private static String literal(String text) {
        return "'" + EncodingUtils.escapeSingleQuotes(text) + "'";
    }

    @Override
    public void print(PrintWriter out) {
        notes.stream().flatMap(String::lines).forEach(line -> out.println("-- " + line));
        out.println(statement);
    }
}
