package io.kafkasrc.e2e.security;

import static java.util.stream.Collectors.joining;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;

/** The properties that a user gives directly, and the topic to read. */
record Client(Map<String, String> properties, String topic) {

    Client(Map<String, String> properties) {
        this(properties, "");
    }

    Client reading(String other) {
        return new Client(properties, other);
    }

    Client with(String key, Object value) {
        return with(Map.of(key, value.toString()));
    }

    Client with(Map<String, String> more) {
        Map<String, String> changed = new TreeMap<>(properties);
        changed.putAll(more);
        return new Client(changed, topic);
    }

    Client without(String prefix) {
        Map<String, String> changed = new TreeMap<>(properties);
        changed.keySet().removeIf(key -> key.startsWith(prefix));
        return new Client(changed, topic);
    }

    String address() {
        return properties.get("bootstrap.servers");
    }

    KafkaSourceBuilder<String> builder() {
        KafkaSourceBuilder<String> builder =
                KafkaSource.<String>builder().setTopics(topic).setValueOnlyDeserializer(new SimpleStringSchema());
        properties.forEach(builder::setProperty);
        return builder;
    }

    /** As the lines of a properties file. */
    String asFile() {
        return properties.entrySet().stream()
                .map(property -> property.getKey() + "=" + property.getValue().replace("\\", "\\\\") + "\n")
                .collect(joining());
    }

    /** A table of raw strings, with {@code more} options. */
    String ddl(String name, String more) {
        return properties.entrySet().stream()
                .map(property -> ", 'properties." + property.getKey() + "' = '" + property.getValue() + "'")
                .collect(joining(
                        "",
                        "CREATE TABLE " + name + " (v STRING) WITH ('connector' = 'kafkasrc', 'format' = 'raw',"
                                + " 'topic' = '" + topic + "'",
                        (more.isEmpty() ? "" : ", " + more) + ")"));
    }

    /** Runs a job that reads the topic to its end. */
    static List<String> readAll(KafkaSourceBuilder<String> builder) throws Exception {
        KafkaSource<String> source =
                builder.setBounded(OffsetsInitializer.latest()).build();
        return Collected.all(TestFlink.env(1).fromSource(source, WatermarkStrategy.noWatermarks(), "secured"));
    }
}
