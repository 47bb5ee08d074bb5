package io.kafkasrc.cli.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.kafkasrc.api.RecordView;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the keys, or the values, of a sample have in common. It keeps none of them. */
final class Payloads {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Map<String, String> ISO_TIMES = Map.of("timestamp-format.standard", "ISO-8601");

    /** A zero, and the schema's id in the registry. */
    private static final int REGISTRY_PREFIX = 1 + Integer.BYTES;

    private final String name;
    private final JsonShape objects = new JsonShape();
    private final JsonShape changedRows = new JsonShape();
    private int count;
    private int texts;
    private int jsonObjects;
    private int changes;
    private int changesWithSchema;
    private int registered;
    private int newestSchema;

    /** {@code name} is "key" or "value". */
    Payloads(String name) {
        this.name = name;
    }

    void add(RecordView.@Nullable Bytes bytes) {
        if (bytes == null) {
            return;
        }
        count++;
        ByteBuffer buffer =
                ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length()).slice();
        if (buffer.remaining() >= REGISTRY_PREFIX && buffer.get(0) == 0 && buffer.getInt(1) > 0) {
            registered++;
            newestSchema = Math.max(newestSchema, buffer.getInt(1));
            return;
        }
        try {
            String text = UTF_8.newDecoder().decode(buffer).toString();
            texts += text.indexOf('\0') < 0 ? 1 : 0;
            addJson(JSON.readTree(text));
        } catch (IOException notTextOrNotJson) {
            // That it was counted as neither is the finding.
            return;
        }
    }

    private void addJson(JsonNode json) {
        if (!json.isObject()) {
            return;
        }
        jsonObjects++;
        objects.add(json);
        boolean withSchema = json.has("schema") && json.has("payload");
        JsonNode change = withSchema ? json.path("payload") : json;
        if (change.path("op").isTextual() && change.has("before") && change.has("after")) {
            changes++;
            changesWithSchema += withSchema ? 1 : 0;
            changedRows.add(change.path("after"));
            changedRows.add(change.path("before"));
        }
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** One column with all of the bytes. */
    Layout raw() {
        return Layout.raw(name, texts == count);
    }

    /** The richest layout that reads the whole sample; with {@code forceJson}, those of it that are JSON. */
    Layout layout(@Nullable SchemaRegistry registry, boolean forceJson, Consumer<String> notes) {
        if (registered == count && !forceJson) {
            if (registry == null) {
                notes.accept("The " + name
                        + "s look as if a schema registry describes them. Name it with --schema-registry.");
                return raw();
            }
            return registry.layout(newestSchema, reason -> notes.accept("The " + name + "s stay bytes: " + reason))
                    .orElse(raw());
        }
        if (jsonObjects > 0 && jsonObjects < count) {
            notes.accept((count - jsonObjects) + " of " + count + " " + name + "s are not JSON objects."
                    + (forceJson ? " They fail the job, unless you set 'scan.on-bad-record'." : "")
                    + (forceJson || name.equals("key") ? "" : " For the columns of the others, add --json-values."));
        }
        if (objects.columns().isEmpty() || (jsonObjects < count && !forceJson)) {
            return raw();
        }
        boolean debezium = changes == jsonObjects
                && (changesWithSchema == 0 || changesWithSchema == changes)
                && !changedRows.columns().isEmpty();
        JsonShape shape = debezium ? changedRows : objects;
        if (shape.isIncomplete()) {
            notes.accept("Some fields of the " + name
                    + "s were left out: they are too many, or SQL cannot spell their names.");
        }
        Map<String, String> options = new TreeMap<>(ISO_TIMES);
        if (debezium && changesWithSchema > 0) {
            options.put("schema-include", "true");
        }
        return new Layout(debezium ? "debezium-json" : "json", shape.columns(), options);
    }
}
