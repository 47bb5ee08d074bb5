package io.kafkasrc.table.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The table options. docs/options.md explains each. None has a default here: an option that is not given leaves the
 * builder's default in place.
 */
public final class Options {
    /** What precedes a Kafka client property. */
    public static final String PROPERTIES_PREFIX = "properties.";

    /** What precedes the options that only writing looks at. */
    public static final String SINK_PREFIX = "sink.";

    public static final ConfigOption<List<String>> TOPIC = list("topic");
    public static final ConfigOption<String> TOPIC_PATTERN = text("topic-pattern");
    public static final ConfigOption<String> PARTITIONS = text("scan.partitions");
    public static final ConfigOption<String> BOOTSTRAP_SERVERS = text("properties.bootstrap.servers");
    public static final ConfigOption<String> GROUP_ID = text("properties.group.id");
    public static final ConfigOption<String> PROPERTIES_FILE = text("properties-file");
    public static final ConfigOption<String> PROPERTIES_DIR = text("properties-dir");
    public static final ConfigOption<List<String>> PROPERTIES_DIR_KEYS = list("properties-dir.keys");
    public static final ConfigOption<String> JAAS_FILE = text("jaas-file");

    public static final ConfigOption<String> FORMAT = FactoryUtil.FORMAT;
    public static final ConfigOption<String> VALUE_FORMAT = text("value.format");
    public static final ConfigOption<String> VALUE_FIELDS_INCLUDE = text("value.fields-include");
    public static final ConfigOption<String> KEY_FORMAT = text("key.format");
    public static final ConfigOption<List<String>> KEY_FIELDS = list("key.fields");
    public static final ConfigOption<String> KEY_FIELDS_PREFIX = text("key.fields-prefix");
    public static final ConfigOption<Boolean> FAST_DECODERS =
            key("scan.fast-decoders").booleanType().noDefaultValue();

    public static final ConfigOption<String> STARTUP_MODE = text("scan.startup.mode");
    public static final ConfigOption<String> STARTUP_OFFSETS = text("scan.startup.specific-offsets");
    public static final ConfigOption<Long> STARTUP_TIMESTAMP = number("scan.startup.timestamp-millis");
    public static final ConfigOption<String> BOUNDED_MODE = text("scan.bounded.mode");
    public static final ConfigOption<String> BOUNDED_OFFSETS = text("scan.bounded.specific-offsets");
    public static final ConfigOption<Long> BOUNDED_TIMESTAMP = number("scan.bounded.timestamp-millis");

    public static final ConfigOption<Duration> DISCOVERY_INTERVAL = duration("scan.topic-partition-discovery.interval");
    public static final ConfigOption<String> ON_DATA_LOSS = text("scan.on-data-loss");
    public static final ConfigOption<String> ON_TOPIC_REPLACED = text("scan.on-topic-replaced");
    public static final ConfigOption<String> ON_MISSING_TOPIC = text("scan.on-missing-topic");
    public static final ConfigOption<String> ON_BAD_RECORD = text("scan.on-bad-record");
    public static final ConfigOption<String> DEAD_LETTER_TOPIC = text("scan.dead-letter.topic");

    public static final ConfigOption<Integer> PARALLELISM = FactoryUtil.SOURCE_PARALLELISM;
    public static final ConfigOption<String> ASSIGNMENT = text("scan.assignment");
    public static final ConfigOption<Duration> PARTITION_IDLE_TIMEOUT = duration("scan.partition-idle-timeout");
    public static final ConfigOption<MemorySize> BUFFER_MEMORY =
            key("scan.buffer-memory").memoryType().noDefaultValue();
    public static final ConfigOption<Long> RATE_LIMIT = number("scan.rate-limit.records-per-second");
    public static final ConfigOption<Long> CHECKPOINT_TRIGGER_COUNT = number("scan.checkpoint.trigger-count");
    public static final ConfigOption<String> PUSH_DOWN = text("scan.push-down");

    /** The options that name files with client properties. */
    public static final Set<ConfigOption<?>> FILES =
            Set.of(PROPERTIES_FILE, PROPERTIES_DIR, PROPERTIES_DIR_KEYS, JAAS_FILE);

    /** The options that the catalog may override in a compiled plan, because they shape neither rows nor operators. */
    public static final Set<ConfigOption<?>> FORWARDED = Set.of(
            TOPIC,
            TOPIC_PATTERN,
            PARTITIONS,
            BOOTSTRAP_SERVERS,
            GROUP_ID,
            PROPERTIES_FILE,
            PROPERTIES_DIR,
            PROPERTIES_DIR_KEYS,
            JAAS_FILE,
            FAST_DECODERS,
            STARTUP_MODE,
            STARTUP_OFFSETS,
            STARTUP_TIMESTAMP,
            DISCOVERY_INTERVAL,
            ON_DATA_LOSS,
            ON_TOPIC_REPLACED,
            ON_MISSING_TOPIC,
            ON_BAD_RECORD,
            DEAD_LETTER_TOPIC,
            PARALLELISM,
            ASSIGNMENT,
            PARTITION_IDLE_TIMEOUT,
            BUFFER_MEMORY,
            RATE_LIMIT,
            CHECKPOINT_TRIGGER_COUNT);

    /** The options of {@code upsert-kafkasrc}. */
    public static final Set<ConfigOption<?>> UPSERT = with(
            FORWARDED,
            VALUE_FORMAT,
            VALUE_FIELDS_INCLUDE,
            KEY_FORMAT,
            KEY_FIELDS_PREFIX,
            BOUNDED_MODE,
            BOUNDED_OFFSETS,
            BOUNDED_TIMESTAMP,
            PUSH_DOWN);

    /** The options of {@code kafkasrc}. */
    public static final Set<ConfigOption<?>> ALL = with(UPSERT, FORMAT, KEY_FIELDS);

    /** The options that Flink itself reads from any table. */
    public static final Set<ConfigOption<?>> FLINK = Set.of(
            FactoryUtil.CONNECTOR,
            FactoryUtil.PROPERTY_VERSION,
            FactoryUtil.WATERMARK_EMIT_STRATEGY,
            FactoryUtil.WATERMARK_ALIGNMENT_GROUP,
            FactoryUtil.WATERMARK_ALIGNMENT_MAX_DRIFT,
            FactoryUtil.WATERMARK_ALIGNMENT_UPDATE_INTERVAL,
            FactoryUtil.SOURCE_IDLE_TIMEOUT);

    private Options() {}

    private static ConfigOption<String> text(String name) {
        return key(name).stringType().noDefaultValue();
    }

    private static ConfigOption<List<String>> list(String name) {
        return key(name).stringType().asList().noDefaultValue();
    }

    private static ConfigOption<Long> number(String name) {
        return key(name).longType().noDefaultValue();
    }

    private static ConfigOption<Duration> duration(String name) {
        return key(name).durationType().noDefaultValue();
    }

    private static Set<ConfigOption<?>> with(Set<ConfigOption<?>> base, ConfigOption<?>... more) {
        Set<ConfigOption<?>> options = new HashSet<>(base);
        options.addAll(List.of(more));
        return Set.copyOf(options);
    }
}
