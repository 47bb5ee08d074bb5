package io.kafkasrc.cli.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connector;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** The JSON of a compiled plan, in which only the options of Kafka tables are ever changed. */
final class CompiledPlan {

    /** One table whose connector was swapped. {@code use} is "read" or "write". */
    record Change(int node, String table, String use, String before, String after) {}

    /** Literals must come out as they went in. */
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final String CONNECTOR = "connector";
    private static final Map<String, String> TO_OURS = Map.of("kafka", "kafkasrc", "upsert-kafka", "upsert-kafkasrc");
    private static final Map<String, String> TO_APACHES =
            Map.of("kafkasrc", "kafka", "upsert-kafkasrc", "upsert-kafka");

    private final JsonNode root;
    private final List<Change> changes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private CompiledPlan(JsonNode root) {
        this.root = root;
    }

    static CompiledPlan read(InputStream in, String name) throws IOException {
        String refusal = name + " is not a compiled plan, as COMPILE PLAN writes one";
        try {
            JsonNode root = JSON.readTree(in);
            if (!root.has("flinkVersion") || !root.path("nodes").isArray()) {
                throw new CommandException(refusal + ": it lacks 'flinkVersion' or 'nodes'.");
            }
            return new CompiledPlan(root);
        } catch (JsonProcessingException e) {
            // Jackson's message quotes the text, which may hold a password.
            String where =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new CommandException(refusal + ": its JSON is malformed or cut short" + where + ".", e);
        }
    }

    /** Swaps the connector of every table that {@code target} would not read as it is. */
    List<Change> convert(Connector target) {
        for (JsonNode node : root.path("nodes")) {
            convert(node, node.path("scanTableSource"), "read", target);
            if (target == Connector.APACHE) {
                convert(node, node.path("dynamicTableSink"), "write", target);
            }
        }
        if (changes.isEmpty()) {
            throw new CommandException("The plan has no table with the connector "
                    + String.join(" or ", new TreeSet<>(swaps(target).keySet())) + ". " + String.join(" ", warnings));
        }
        return changes;
    }

    private void convert(JsonNode node, JsonNode use, String how, Connector target) {
        if (use.isMissingNode()) {
            return;
        }
        JsonNode table = use.path("table");
        String name =
                table.isTextual() ? table.asText() : table.path("identifier").asText("(anonymous)");
        if (!(table.at("/resolvedTable/options") instanceof ObjectNode options)) {
            warnings.add("The plan does not hold the options of " + name + "; change its connector in the catalog.");
            return;
        }
        String before = options.path(CONNECTOR).asText();
        String after = swaps(target).get(before.strip().toLowerCase(Locale.ROOT));
        if (after == null) {
            return;
        }
        options.put(CONNECTOR, after);
        PlannedTable planned = new PlannedTable(
                name, options, use.path("abilities"), root.path("flinkVersion").asText(), warnings::add);
        if (target == Connector.KAFKASRC) {
            planned.fitKafkasrc();
        } else {
            planned.fitApache(how.equals("read"), after.startsWith("upsert"));
        }
        changes.add(new Change(node.path("id").asInt(), name, how, before, after));
    }

    private static Map<String, String> swaps(Connector target) {
        return target == Connector.APACHE ? TO_APACHES : TO_OURS;
    }

    List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    byte[] toBytes() throws IOException {
        return JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(root);
    }
}
