package io.kafkasrc.e2e.sql;

import static java.util.stream.Collectors.joining;

import io.kafkasrc.e2e.TestKafka;
import java.util.Map;
import java.util.TreeMap;

/** A table on the shared broker. */
record Ddl(String columns, Map<String, String> options) {

    /** Reads all that the topic holds now, as JSON. */
    static Ddl of(String topic, String columns) {
        return new Ddl(columns, Map.of())
                .with(
                        "connector=kafkasrc|format=json|scan.startup.mode=earliest-offset|scan.bounded.mode=latest-offset")
                .with("topic=" + topic)
                .with("properties.bootstrap.servers=" + TestKafka.shared().bootstrapServers());
    }

    /** Sets options that are written as {@code key=value|key=value}. An empty value removes one. */
    Ddl with(String pairs) {
        Map<String, String> changed = new TreeMap<>(options);
        for (String pair : pairs.split("\\|")) {
            String[] keyAndValue = pair.split("=", 2);
            changed.put(keyAndValue[0], keyAndValue[1]);
        }
        changed.values().removeIf(String::isEmpty);
        return new Ddl(columns, changed);
    }

    Ddl upsert() {
        return with("connector=upsert-kafkasrc|format=|scan.startup.mode=|key.format=json|value.format=json");
    }

    Ddl unbounded() {
        return with("scan.bounded.mode=");
    }

    /** The same table, with one word changed. */
    Ddl onApache() {
        return with("connector=" + options.get("connector").replace("kafkasrc", "kafka"));
    }

    String create(String name) {
        return options.entrySet().stream()
                .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
                .collect(joining(", ", "CREATE TABLE " + name + " (" + columns + ") WITH (", ")"));
    }
}
