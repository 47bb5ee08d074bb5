package io.kafkasrc.e2e.security;

import static java.util.stream.Collectors.joining;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.TestFlink;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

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
        // Flink's collecting sink takes the TaskManager down when its job fails before the sink has opened.
        StreamExecutionEnvironment env = TestFlink.env(1);
        String key = UUID.randomUUID().toString();
        READ.put(key, new CopyOnWriteArrayList<>());
        env.fromSource(
                        builder.setBounded(OffsetsInitializer.latest()).build(),
                        WatermarkStrategy.noWatermarks(),
                        "secured")
                .filter(value -> READ.get(key).add(value))
                .sinkTo(new DiscardingSink<>());
        env.execute();
        return READ.remove(key);
    }

    private static final Map<String, List<String>> READ = new ConcurrentHashMap<>();
}
