package io.kafkasrc.cli.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.table.options.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * One use of a Kafka table in a plan.
 *
 * @param abilities what the planner pushed into it
 */
record PlannedTable(String name, ObjectNode options, JsonNode abilities, Consumer<String> warnings) {
    private static final Set<String> APACHES_ABILITIES = Set.of("ReadingMetadata", "WatermarkPushDown");

    /** Apache's connector refuses any other option that begins with "scan.". */
    private static final Pattern APACHES_SCAN_OPTIONS = Pattern.compile(
            "scan\\.(startup\\..*|bounded\\..*|watermark\\..*|parallelism|topic-partition-discovery\\.interval)");

    /** Without these, Apache's connector would read other records or could not log in. */
    private static final Pattern INDISPENSABLE = Pattern.compile("scan\\.partitions|properties-.*|jaas-file");

    /** The plan was made for a source with Apache's abilities, and a bounded one of ours would have more. */
    void fitKafkasrc() {
        if (!options.path(Options.BOUNDED_MODE.key()).asText("unbounded").equalsIgnoreCase("unbounded")) {
            options.put(Options.PUSH_DOWN.key(), "off");
        }
    }

    void fitApache(boolean read, boolean upsert) {
        List<String> keys = new ArrayList<>();
        options.fieldNames().forEachRemaining(keys::add);
        for (String key : keys) {
            if (INDISPENSABLE.matcher(key).matches() && (read || !key.startsWith("scan."))) {
                throw refusal(
                        "has the option '" + key + "', which Apache's connector lacks. Compile the plan without it");
            }
            if (key.startsWith("scan.") && !isApaches(key, upsert)) {
                options.remove(key);
                if (read && !key.equals(Options.PUSH_DOWN.key())) {
                    warnings.accept("Removed '" + key + "' from " + name + ", as Apache's connector lacks it.");
                }
            }
        }
        if (read) {
            abilities.forEach(this::checkAbility);
        }
        // Apache's default is the group's offsets even where there is no group, which it then refuses.
        if (!upsert && !options.has(Options.STARTUP_MODE.key()) && !options.has(Options.GROUP_ID.key())) {
            options.put(Options.STARTUP_MODE.key(), "earliest-offset");
        }
    }

    private static boolean isApaches(String key, boolean upsert) {
        return APACHES_SCAN_OPTIONS.matcher(key).matches()
                && !(upsert && (key.startsWith("scan.startup.") || key.equals(Options.DISCOVERY_INTERVAL.key())));
    }

    private void checkAbility(JsonNode ability) {
        String type = ability.path("type").asText();
        if (!APACHES_ABILITIES.contains(type)) {
            throw refusal("was planned with " + type + ", which Apache's connector lacks. Compile the plan with"
                    + " 'scan.push-down' = 'off'");
        }
        for (JsonNode key : ability.path("metadataKeys")) {
            if (key.asText().equals("header-list")) {
                throw refusal("reads the metadata 'header-list', which Apache's connector lacks up to 5.0");
            }
        }
    }

    private CommandException refusal(String why) {
        return new CommandException("Table " + name + " " + why + ".");
    }
}
