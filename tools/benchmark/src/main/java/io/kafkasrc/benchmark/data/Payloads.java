package io.kafkasrc.benchmark.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.SimpleRecord;

/** The kinds of record that workloads read. */
public final class Payloads {
    private static final int EVENT_JSON_BYTES = 450;
    private static final int EVENT_AVRO_BYTES = 240;
    private static final int CHANGES_PER_UPDATE = 4;
    private static final int UPSERTS_PER_TOMBSTONE = 20;

    private Payloads() {}

    /** Text of exactly this length, without keys. */
    public static Payload strings(int length) {
        return new Payload(
                "strings" + length, length, () -> (random, i) -> new SimpleRecord(utf8(Text.words(random, length))));
    }

    /** 100 bytes of text under a key of 8. */
    public static Payload keyedStrings() {
        return new Payload(
                "keyed",
                108,
                () -> (random, i) -> new SimpleRecord(utf8(Text.hex(random, 8)), utf8(Text.words(random, 100))));
    }

    /** 100 bytes of text with three headers. */
    public static Payload stringsWithHeaders() {
        return new Payload("headers", 158, () -> (random, i) -> {
            Header[] headers = {
                new RecordHeader("trace-id", utf8(Text.hex(random, 16))),
                new RecordHeader("content-type", utf8("text/plain")),
                new RecordHeader("source", utf8(Text.word(random)))
            };
            return new SimpleRecord(0, null, utf8(Text.words(random, 100)), headers);
        });
    }

    public static Payload eventJson() {
        return json(Shapes.EVENTS, EVENT_JSON_BYTES);
    }

    public static Payload json(Shape shape, int bytes) {
        return new Payload(
                shape.name() + "-json",
                bytes,
                () -> (random, i) -> new SimpleRecord(Encodings.json(shape.row(random))));
    }

    /** Events whose fields come in any order, with a tenth of them missing and two unknown. */
    public static Payload irregularJson() {
        return new Payload("irregular-json", 465, () -> (random, i) -> {
            Map<String, Object> row = thinned(Shapes.EVENTS.row(random), random, 0.9);
            row.put("x_" + Text.word(random), Text.hex(random, 12));
            row.put("debug", Map.of("flags", List.of(random.nextInt(100), Text.word(random), true)));
            List<String> names = new ArrayList<>(row.keySet());
            Collections.shuffle(names, random);
            Map<String, Object> shuffled = new LinkedHashMap<>();
            names.forEach(name -> shuffled.put(name, row.get(name)));
            return new SimpleRecord(Encodings.json(shuffled));
        });
    }

    /** Wide rows with a tenth of their fields present. */
    public static Payload sparseJson() {
        return new Payload(
                "sparse-json",
                385,
                () -> (random, i) -> new SimpleRecord(Encodings.json(thinned(Shapes.WIDE.row(random), random, 0.1))));
    }

    /** Debezium's envelope around events: inserts, and updates, which give two rows. */
    public static Payload debeziumJson() {
        Payload.Generator generator = (random, i) -> {
            boolean update = i % CHANGES_PER_UPDATE == 0;
            Map<String, Object> source = new LinkedHashMap<>();
            source.put("connector", "postgresql");
            source.put("db", "shop");
            source.put("table", "events");
            source.put("lsn", random.nextLong(1L << 40));
            Map<String, Object> change = new LinkedHashMap<>();
            change.put("before", update ? Shapes.EVENTS.row(random) : null);
            change.put("after", Shapes.EVENTS.row(random));
            change.put("source", source);
            change.put("op", update ? "u" : "c");
            change.put("ts_ms", Dataset.START_MILLIS + i);
            return new SimpleRecord(Encodings.json(change));
        };
        return new Payload("debezium", 700, 1 + 1.0 / CHANGES_PER_UPDATE, () -> generator, null);
    }

    /** Events under a JSON key of their {@code user_id}, with tombstones among them. */
    public static Payload upsertJson() {
        return new Payload("upsert", EVENT_JSON_BYTES, () -> (random, i) -> {
            Map<String, Object> row = Shapes.EVENTS.row(random);
            byte[] key = Encodings.json(Collections.singletonMap("user_id", row.get("user_id")));
            return new SimpleRecord(key, i % UPSERTS_PER_TOMBSTONE == 0 ? null : Encodings.json(row));
        });
    }

    public static Payload eventCsv() {
        return new Payload(
                "events-csv", 262, () -> (random, i) -> new SimpleRecord(Encodings.csv(Shapes.EVENTS.row(random))));
    }

    public static Payload eventAvro() {
        return new Payload("events-avro", EVENT_AVRO_BYTES, () -> avro(new byte[0]));
    }

    /** The same, after the registry's prefix: a zero, and the schema's id in four bytes. */
    public static Payload eventRegistryAvro() {
        return new Payload(
                "events-registry",
                EVENT_AVRO_BYTES + 5,
                1,
                () -> avro(new byte[] {0, 0, 0, 0, 1}),
                () -> Encodings.avroSchema(Shapes.EVENTS).toString());
    }

    private static Payload.Generator avro(byte[] prefix) {
        Schema schema = Encodings.avroSchema(Shapes.EVENTS);
        return (random, i) -> new SimpleRecord(Encodings.avro(prefix, schema, Shapes.EVENTS.row(random)));
    }

    private static Map<String, Object> thinned(Map<String, Object> row, Random random, double kept) {
        row.keySet().removeIf(name -> random.nextDouble() >= kept);
        return row;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
