package io.kafkasrc.cli.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kafkasrc.KafkaSourceOptions;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.table.options.Options;
import io.kafkasrc.table.options.TableOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.util.TimeUtils;

/**
 * One use of a Kafka table in a plan.
 *
 * @param abilities what the planner pushed into it
 * @param flinkVersion that of the plan, which tells the release of Apache's connector that can run it
 */
record PlannedTable(
        String name, ObjectNode options, JsonNode abilities, String flinkVersion, Consumer<String> warnings) {
    private static final Set<String> APACHES_ABILITIES = Set.of("ReadingMetadata", "WatermarkPushDown");

    /** Apache's connector refuses any other option that begins with "scan.". */
    private static final Pattern APACHES_SCAN_OPTIONS = Pattern.compile(
            "scan\\.(startup\\..*|bounded\\..*|watermark\\..*|parallelism|topic-partition-discovery\\.interval)");

    /** Without these, Apache's connector would read other records or could not log in. */
    private static final Pattern INDISPENSABLE = Pattern.compile("scan\\.partitions|properties-.*|jaas-file");

    /** Apache's releases for these take no discovery interval on an upsert table, but pass on the property. */
    private static final Pattern BEFORE_APACHE_5 = Pattern.compile("1\\.\\d+|2\\.0");

    /** The plan was made for a source with Apache's abilities, and a bounded one of ours would have more. */
    void fitKafkasrc() {
        if (!options.path(Options.BOUNDED_MODE.key()).asText("unbounded").equalsIgnoreCase("unbounded")) {
            options.put(Options.PUSH_DOWN.key(), "off");
        }
    }

    void fitApache(boolean read, boolean upsert) {
        tidy();
        if (upsert && BEFORE_APACHE_5.matcher(flinkVersion).matches()) {
            moveDiscoveryIntervalToProperty();
        }
        for (String key : values().keySet()) {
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

    /** Apache's connector takes spaces around a value, and an empty one, literally. */
    private void tidy() {
        Map<String, String> tidied = TableOptions.tidy(values());
        options.retain(tidied.keySet());
        tidied.forEach(options::put);
    }

    private void moveDiscoveryIntervalToProperty() {
        JsonNode interval = options.remove(Options.DISCOVERY_INTERVAL.key());
        if (interval != null) {
            options.put(
                    Options.PROPERTIES_PREFIX + KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(),
                    Long.toString(TimeUtils.parseDuration(interval.asText()).toMillis()));
        }
    }

    private Map<String, String> values() {
        Map<String, String> values = new LinkedHashMap<>();
        options.properties()
                .forEach(option -> values.put(option.getKey(), option.getValue().asText()));
        return values;
    }

    private static boolean isApaches(String key, boolean upsert) {
        return APACHES_SCAN_OPTIONS.matcher(key).matches() && !(upsert && key.startsWith("scan.startup."));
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
