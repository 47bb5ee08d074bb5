package io.kafkasrc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Writes random Avro records, and varies schemas in the ways that Avro's resolution allows. */
final class RandomAvro {
    static final List<byte[]> TOKENS = Stream.of(
                    "00", "01", "02", "03", "04", "7f", "80", "c3", "ff01", "feffffff0f", "ffffffffffffffffff01")
            .map(HexFormat.of()::parseHex)
            .toList();

    private static final Schema NULL = Schema.create(Schema.Type.NULL);
    /** Avro would take a null here, but a MULTISET would not. */
    private static final Schema MULTISET_COUNT = Schema.createUnion(NULL, Schema.create(Schema.Type.INT));

    private final Dice dice;
    private int names;

    RandomAvro(Dice dice) {
        this.dice = dice;
    }

    /** A record; after the registry's header, if {@code schemaId} is positive. */
    byte[] record(Schema schema, int schemaId) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (schemaId > 0) {
            bytes.writeBytes(ByteBuffer.allocate(5).putInt(1, schemaId).array());
        }
        try {
            write(schema, EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private void write(Schema schema, BinaryEncoder out) throws IOException {
        switch (schema.getType()) {
            case BOOLEAN -> out.writeBoolean(dice.oneIn(2));
            case INT -> out.writeInt((int) dice.integer(32));
            case LONG -> out.writeLong(dice.integer(schema.getLogicalType() == null ? 64 : 50));
            case FLOAT, DOUBLE -> out.writeFixed(dice.bytes(schema.getType() == Schema.Type.FLOAT ? 4 : 8));
            case STRING -> out.writeString(dice.text());
            case BYTES ->
                out.writeBytes(
                        schema.getProp("holds") == null
                                ? bytes(schema)
                                : dice.text().getBytes(UTF_8));
            case FIXED -> out.writeFixed(dice.bytes(schema.getFixedSize()));
            case ENUM -> out.writeEnum(dice.below(schema.getEnumSymbols().size()));
            case ARRAY, MAP -> writeBlocks(schema, out);
            case UNION -> {
                int branch = dice.below(schema.getTypes().size());
                if (schema.getTypes().get(branch).getType() == Schema.Type.NULL && !dice.oneIn(4)) {
                    branch = (branch + 1) % schema.getTypes().size();
                }
                out.writeIndex(branch);
                write(schema.getTypes().get(branch), out);
            }
            case RECORD -> {
                for (Schema.Field field : schema.getFields()) {
                    write(field.schema(), out);
                }
            }
            default -> out.writeNull();
        }
    }

    private byte[] bytes(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            String digits = dice.digits(dice.between(1, decimal.getPrecision()));
            return new BigInteger(dice.oneIn(2) ? digits : "-" + digits).toByteArray();
        }
        return dice.bytes(dice.below(20));
    }

    /** Items come in one block or several, with or without the block's size. */
    private void writeBlocks(Schema schema, BinaryEncoder out) throws IOException {
        boolean keyed = schema.getType() == Schema.Type.MAP;
        int left = dice.size();
        while (left > 0) {
            int count = dice.oneIn(3) ? dice.between(1, left) : left;
            ByteArrayOutputStream block = new ByteArrayOutputStream();
            BinaryEncoder items = EncoderFactory.get().directBinaryEncoder(block, null);
            for (int i = 0; i < count; i++, left--) {
                if (keyed) {
                    items.writeString(dice.text() + left);
                }
                Schema item = keyed ? schema.getValueType() : schema.getElementType();
                if (keyed && item.equals(MULTISET_COUNT)) {
                    items.writeIndex(1);
                    item = item.getTypes().get(1);
                }
                write(item, items);
            }
            if (dice.oneIn(4)) {
                out.writeLong(-count);
                out.writeLong(block.size());
            } else {
                out.writeLong(count);
            }
            out.writeFixed(block.toByteArray());
        }
        out.writeLong(0);
    }

    /** A reader's schema with what only a hand-written one has: enums, fixed values, defaults, nulls last. */
    Schema enrich(Schema schema) {
        return switch (schema.getType()) {
            case STRING ->
                dice.oneIn(3)
                        ? Schema.createEnum(newName(), null, null, List.of("A", "BEE", "A_LONGER_SYMBOL"), "BEE")
                        : schema;
            case BYTES ->
                dice.oneIn(3) && schema.getLogicalType() == null
                        ? Schema.createFixed(newName(), null, null, dice.between(1, 12))
                        : schema;
            case ARRAY -> Schema.createArray(enrich(schema.getElementType()));
            case MAP -> Schema.createMap(enrich(schema.getValueType()));
            case UNION -> union(enrich(schema.getTypes().get(1)));
            case RECORD ->
                record(
                        schema.getFullName(),
                        schema.getFields().stream()
                                .map(field -> withDefault(field.name(), enrich(field.schema())))
                                .toList());
            default -> schema;
        };
    }

    private Schema.Field withDefault(String name, Schema schema) {
        Schema first = schema.isUnion() ? schema.getTypes().get(0) : schema;
        Object value = switch (first.getType()) {
            case NULL -> JsonProperties.NULL_VALUE;
            case BOOLEAN -> true;
            case INT -> (int) dice.integer(32);
            case LONG -> dice.integer(40);
            case DOUBLE -> 1.5;
            case STRING -> dice.text();
            case ENUM -> "A";
            case ARRAY -> List.of();
            case MAP -> Map.of();
            default -> null;
        };
        return new Schema.Field(name, schema, null, value);
    }

    /** A writer's schema that {@code reader} can read; if {@code breaking}, one that it may not. */
    Schema evolve(Schema reader, boolean breaking) {
        if (breaking && !reader.getName().equals("record") && dice.oneIn(8)) {
            return unrelated();
        }
        if (reader.isUnion()) {
            Schema value = evolve(reader.getTypes().get(reader.getTypes().get(0).equals(NULL) ? 1 : 0), breaking);
            return value.isUnion() || value.equals(NULL) || dice.oneIn(4) ? value : union(value);
        }
        return switch (reader.getType()) {
            case LONG -> narrower(reader, Schema.Type.INT);
            case FLOAT -> narrower(reader, Schema.Type.INT, Schema.Type.LONG);
            case DOUBLE -> narrower(reader, Schema.Type.INT, Schema.Type.LONG, Schema.Type.FLOAT);
            case BYTES -> reader.getLogicalType() == null ? narrower(reader, Schema.Type.STRING) : reader;
            case STRING ->
                dice.oneIn(4) ? new Schema.Parser().parse("{\"type\":\"bytes\",\"holds\":\"text\"}") : reader;
            case ENUM -> Schema.createEnum(reader.getName(), null, null, List.of("A_LONGER_SYMBOL", "NEW", "A"));
            case ARRAY -> Schema.createArray(evolve(reader.getElementType(), breaking));
            case MAP -> Schema.createMap(evolve(reader.getValueType(), breaking));
            case RECORD -> evolveRecord(reader, breaking);
            default -> reader;
        };
    }

    private Schema evolveRecord(Schema reader, boolean breaking) {
        List<Schema.Field> fields = new ArrayList<>();
        for (Schema.Field field : reader.getFields()) {
            if (!((field.hasDefaultValue() || breaking) && dice.oneIn(6))) {
                fields.add(new Schema.Field(field.name(), evolve(field.schema(), breaking)));
            }
            if (dice.oneIn(5)) {
                fields.add(new Schema.Field(newName(), unrelated()));
            }
        }
        if (dice.oneIn(2)) {
            dice.shuffle(fields);
        }
        return record(dice.oneIn(2) ? reader.getFullName() : newName(), fields);
    }

    private Schema unrelated() {
        return switch (dice.below(9)) {
            case 0 -> Schema.createArray(unrelated());
            case 1 -> Schema.createMap(unrelated());
            case 2 -> Schema.createEnum(newName(), null, null, List.of("X", "Y"));
            case 3 -> Schema.createFixed(newName(), null, null, dice.below(6));
            case 4 -> {
                Schema list = Schema.createRecord(newName(), null, null, false);
                Schema next = Schema.createUnion(
                        NULL, list, Schema.create(Schema.Type.INT), Schema.create(Schema.Type.STRING));
                list.setFields(List.of(new Schema.Field("head", unrelated()), new Schema.Field("next", next)));
                yield list;
            }
            default ->
                Schema.create(dice.pick(List.of(Schema.Type.values())
                        .subList(Schema.Type.STRING.ordinal(), Schema.Type.values().length)));
        };
    }

    private Schema narrower(Schema reader, Schema.Type... types) {
        return dice.oneIn(3) ? Schema.create(dice.pick(List.of(types))) : reader;
    }

    private Schema union(Schema value) {
        return dice.oneIn(3) ? Schema.createUnion(value, NULL) : Schema.createUnion(NULL, value);
    }

    private static Schema record(String fullName, List<Schema.Field> fields) {
        return Schema.createRecord(fullName, null, null, false, fields);
    }

    private String newName() {
        return "n" + names++;
    }
}
