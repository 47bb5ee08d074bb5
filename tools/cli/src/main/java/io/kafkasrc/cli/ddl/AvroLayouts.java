package io.kafkasrc.cli.ddl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** The table that Flink's {@code avro-confluent} format reads an Avro schema as. */
final class AvroLayouts {
    /** The schema that Flink derives from a table has strings and bytes for these, which Avro will not read them as. */
    private static final Set<String> NAMED_TYPES = Set.of("enum", "fixed");

    private AvroLayouts() {}

    /**
     * The layout for {@code schema}, in the registry at {@code url}.
     *
     * @throws IllegalArgumentException with a clause that says why there is none
     */
    static Layout of(String schema, String url) {
        JsonNode json = parse(schema);
        if (!json.path("type").asText().equals("record") || json.path("fields").isEmpty()) {
            throw new IllegalArgumentException("it is not a record with fields.");
        }
        List<ObjectNode> objects = new ArrayList<>();
        collectObjects(json, objects);
        // Flink's Avro format takes every time for milliseconds, so finer ones stay numbers.
        objects.stream()
                .filter(type -> type.path("logicalType").asText().matches(".*-(micros|nanos)"))
                .forEach(type -> type.remove("logicalType"));
        boolean spelledOut = objects.stream()
                .anyMatch(type -> NAMED_TYPES.contains(type.path("type").asText()));

        Map<String, DataType> columns = new LinkedHashMap<>();
        // A column that may be null also reads older records that lack it, but a given schema must fit exactly.
        DataType.getFields(convert(json.toString()))
                .forEach(field -> columns.put(
                        field.getName(),
                        spelledOut ? field.getDataType() : field.getDataType().nullable()));
        Map<String, String> options = new TreeMap<>(Map.of("url", url));
        if (spelledOut) {
            options.put("schema", json.toString());
        }
        return new Layout("avro-confluent", columns, options);
    }

    private static JsonNode parse(String schema) {
        try {
            return new ObjectMapper().readTree(schema);
        } catch (IOException e) {
            throw new IllegalArgumentException("it is not JSON.", e);
        }
    }

    private static void collectObjects(JsonNode node, List<ObjectNode> objects) {
        if (node instanceof ObjectNode object) {
            objects.add(object);
        }
        node.forEach(child -> collectObjects(child, objects));
    }

    private static DataType convert(String schema) {
        DataType row;
        try {
            row = AvroSchemaConverter.convertToDataType(schema);
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException("it contains itself.", e);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it is malformed or refers to other schemas.", e);
        }
        if (LogicalTypeChecks.hasNested(
                row.getLogicalType(), type -> type.isAnyOf(LogicalTypeRoot.RAW, LogicalTypeRoot.NULL))) {
            throw new IllegalArgumentException("it has a union of several types, or a field that is always null.");
        }
        return row;
    }
}
