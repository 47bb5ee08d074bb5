package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.broker.SchemaRegistryStandIn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.types.logical.RowType;

/** A random table of one format, and sources of valid and of damaged records for it. */
record RandomCase(Table table, Supplier<byte[]> valid, Supplier<byte[]> mutated) {
    private static final List<String> DEBEZIUM_METADATA = List.of(
            "schema",
            "ingestion-timestamp",
            "source.timestamp",
            "source.database",
            "source.schema",
            "source.table",
            "source.properties");

    static RandomCase json(Dice dice) {
        Map<String, String> options = jsonOptions(dice);
        if (!options.containsKey("ignore-parse-errors") && dice.oneIn(5)) {
            options.put("fail-on-missing-field", "true");
        }
        if (dice.oneIn(5)) {
            options.put("decode.json-parser.enabled", "false");
        }
        Table table = Table.of("json", new RandomTypes(dice, RandomTypes.Dialect.JSON).table(), options);
        return ofJson(dice, table, json -> json.row(table.type()));
    }

    static RandomCase debezium(Dice dice) {
        Map<String, String> options = jsonOptions(dice);
        boolean enveloped = dice.oneIn(2);
        options.put("schema-include", String.valueOf(enveloped));
        List<String> metadata = dice.oneIn(2)
                ? List.of()
                : Arrays.stream(dice.projection(DEBEZIUM_METADATA.size()))
                        .mapToObj(DEBEZIUM_METADATA::get)
                        .toList();
        Table table = Table.of("debezium-json", new RandomTypes(dice, RandomTypes.Dialect.JSON).table(), options)
                .withMetadata(metadata);
        return ofJson(dice, table, json -> json.change(table.type(), enveloped));
    }

    static RandomCase avro(Dice dice) {
        boolean legacy = !dice.oneIn(3);
        RandomTypes types =
                new RandomTypes(dice, legacy ? RandomTypes.Dialect.AVRO : RandomTypes.Dialect.AVRO_NEW_TIMESTAMPS);
        Table table = Table.of("avro", types.table(), Map.of("timestamp_mapping.legacy", String.valueOf(legacy)));
        Schema schema = AvroSchemaConverter.convertToSchema(table.type(), legacy);
        Supplier<byte[]> valid = () -> new RandomAvro(dice).record(schema, 0);
        return new RandomCase(
                dice.oneIn(3) ? table.fromSqlJar() : table, valid, () -> dice.mutate(valid.get(), RandomAvro.TOKENS));
    }

    /** Records come from several writers' schemas, and the damaged ones also from one that may not fit the table. */
    static RandomCase registryAvro(Dice dice, SchemaRegistryStandIn registry) {
        RandomAvro avro = new RandomAvro(dice);
        RowType type = (RowType)
                new RandomTypes(dice, RandomTypes.Dialect.AVRO).table().copy(false);
        Map<String, String> options = new HashMap<>(Map.of("url", registry.url()));
        Schema derived = AvroSchemaConverter.convertToSchema(type);
        Schema reader = dice.oneIn(2) ? derived : avro.enrich(derived);
        if (reader != derived) {
            options.put("schema", reader.toString());
            type = (RowType)
                    AvroSchemaConverter.convertToDataType(reader.toString()).getLogicalType();
        }
        List<Supplier<byte[]>> writers = Stream.of(
                        reader, avro.evolve(reader, false), avro.evolve(reader, false), avro.evolve(reader, true))
                .<Supplier<byte[]>>map(writer -> {
                    int id = registry.register(writer.toString());
                    return () -> avro.record(writer, id);
                })
                .toList();
        Supplier<byte[]> valid = () -> writers.get(dice.below(3)).get();
        Supplier<byte[]> mutated = () -> {
            byte[] record = dice.pick(writers).get();
            if (dice.oneIn(5)) {
                return record;
            }
            // The header stays, or nearly every record would cost a request for a schema that is not there.
            byte[] body = dice.mutate(Arrays.copyOfRange(record, 5, record.length), RandomAvro.TOKENS);
            return ByteBuffer.allocate(5 + body.length)
                    .put(record, 0, 5)
                    .put(body)
                    .array();
        };
        return new RandomCase(Table.of("avro-confluent", type, options), valid, mutated);
    }

    static RandomCase csv(Dice dice) {
        RandomCsv csv = new RandomCsv(dice);
        Table table = Table.of("csv", new RandomTypes(dice, RandomTypes.Dialect.CSV).table(), csv.options());
        return ofText(dice, table, odd -> csv.line(table.type(), odd), RandomCsv.TOKENS);
    }

    static RandomCase raw(Dice dice) {
        Map.Entry<String, Integer> typeAndSize = dice.pick(List.of(
                Map.entry("STRING", 0),
                Map.entry("BYTES", 0),
                Map.entry("BOOLEAN", 1),
                Map.entry("TINYINT", 1),
                Map.entry("SMALLINT", 2),
                Map.entry("INT", 4),
                Map.entry("BIGINT", 8),
                Map.entry("FLOAT", 4),
                Map.entry("DOUBLE", 8)));
        int size = typeAndSize.getValue();
        Table table = Table.of(
                "raw", "a " + typeAndSize.getKey(), "endianness", dice.pick(List.of("big-endian", "Little-Endian")));
        return new RandomCase(
                table,
                () -> dice.oneIn(10) ? null : size == 0 ? dice.text().getBytes(UTF_8) : dice.bytes(size),
                () -> dice.bytes(dice.below(10)));
    }

    private static Map<String, String> jsonOptions(Dice dice) {
        Map<String, String> options = new HashMap<>();
        if (dice.oneIn(3)) {
            options.put("ignore-parse-errors", "true");
        }
        if (dice.oneIn(3)) {
            options.put("timestamp-format.standard", "ISO-8601");
        }
        return options;
    }

    static RandomCase ofJson(Dice dice, Table table, Function<RandomJson, String> document) {
        boolean fineTimestamps = dice.oneIn(6);
        return ofText(
                dice,
                table,
                odd -> document.apply(new RandomJson(dice, table, odd, fineTimestamps)),
                RandomJson.TOKENS);
    }

    private static RandomCase ofText(Dice dice, Table table, Function<Boolean, String> record, List<byte[]> tokens) {
        Function<Boolean, byte[]> write = record.andThen(text -> text.getBytes(UTF_8));
        return new RandomCase(
                table,
                () -> write.apply(false),
                () -> dice.oneIn(2) ? write.apply(true) : dice.mutate(write.apply(false), tokens));
    }
}
