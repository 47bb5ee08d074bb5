package io.kafkasrc.config;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks Kafka properties, and reads the connector's own keys among them. */
public final class PropertyRules {
    private static final Logger LOG = LoggerFactory.getLogger(PropertyRules.class);
    private static final Duration DEFAULT_DISCOVERY_INTERVAL = Duration.ofSeconds(30);

    /** Keys that Kafka's clients would act on, and why this source cannot. */
    private static final Map<String, String> UNUSABLE = Map.of(
            ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
            "interceptors are called by KafkaConsumer, which this source does not use. Move the logic into a RecordDecoder",
            "bootstrap.controllers",
            "controllers do not serve records. List brokers in 'bootstrap.servers'");

    private static final ConfigDef CONNECTOR_KEYS = new ConfigDef()
            .define(ClientSettings.CLIENT_ID_PREFIX, ConfigDef.Type.STRING, null, ConfigDef.Importance.LOW, "")
            .define(ClientSettings.COMMIT_ON_CHECKPOINT, ConfigDef.Type.BOOLEAN, null, ConfigDef.Importance.LOW, "")
            .define(ClientSettings.DISCOVERY_INTERVAL, ConfigDef.Type.LONG, null, ConfigDef.Importance.LOW, "")
            .define(ClientSettings.REGISTER_METRICS, ConfigDef.Type.BOOLEAN, null, ConfigDef.Importance.LOW, "");

    private PropertyRules() {}

    /** Refuses, by name, a property that is malformed, cannot work here, or is a slip for a real one. */
    public static void check(Map<String, ?> properties) {
        Map<String, ConfigDef.ConfigKey> known =
                new HashMap<>(ProducerConfig.configDef().configKeys());
        known.putAll(AdminClientConfig.configDef().configKeys());
        known.putAll(ConsumerConfig.configDef().configKeys());
        known.putAll(CONNECTOR_KEYS.configKeys());
        properties.forEach((key, value) -> {
            if (UNUSABLE.containsKey(key)
                    && !value.toString().isBlank()
                    && !List.of().equals(value)) {
                throw new IllegalArgumentException(
                        "The Kafka property '" + key + "' cannot work here: " + UNUSABLE.get(key) + ".");
            }
            ConfigDef.ConfigKey definition = known.get(key);
            if (definition != null) {
                checkValue(definition, value);
            } else {
                checkUnknown(key, known.keySet());
            }
        });
    }

    /** Plug-ins have keys of their own, so an unknown one is an error only if it is nearly a real one. */
    private static void checkUnknown(String key, Set<String> known) {
        String hint = NearestName.hint(key, known);
        if (!hint.isEmpty()) {
            throw new IllegalArgumentException("There is no Kafka property '" + key + "'." + hint);
        }
        LOG.info("The property '{}' is not one of Kafka's own; it is passed on to plug-ins.", key);
    }

    private static void checkValue(ConfigDef.ConfigKey definition, Object value) {
        // Classes and config providers may exist only where the job runs.
        if (definition.type == ConfigDef.Type.CLASS || value.toString().contains("${")) {
            return;
        }
        try {
            Object parsed = ConfigDef.parseType(
                    definition.name, ClientSettings.normalize(definition.name, value), definition.type);
            if (definition.validator != null) {
                definition.validator.ensureValid(definition.name, parsed);
            }
        } catch (ConfigException e) {
            throw new IllegalArgumentException(
                    definition.type == ConfigDef.Type.PASSWORD
                            ? "The Kafka property '" + definition.name + "' must be text."
                            : e.getMessage());
        }
    }

    /** How often to look for new partitions when the user set no interval on the builder; zero for never. */
    public static Duration discoveryInterval(ClientSettings settings) {
        return settings.get(ClientSettings.DISCOVERY_INTERVAL)
                .or(() -> settings.get(ConsumerConfig.METADATA_MAX_AGE_CONFIG))
                .map(millis -> Duration.ofMillis(Math.max(0, Long.parseLong(millis))))
                .orElse(DEFAULT_DISCOVERY_INTERVAL);
    }

    /** When the properties ask for commits. */
    public static SourceSettings.Commits commits(ClientSettings settings) {
        boolean hasGroup = settings.groupId().isPresent();
        for (String key : List.of(ClientSettings.COMMIT_ON_CHECKPOINT, ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG)) {
            if (settings.flag(key, false) && !hasGroup) {
                throw new IllegalArgumentException(
                        "The property '" + key + "' is true, but there is no group to commit to."
                                + " Set 'group.id', or leave the property out.");
            }
        }
        Duration autoInterval = Duration.ofMillis(settings.get(ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG)
                .map(Long::parseLong)
                .orElse(5000L));
        return new SourceSettings.Commits(
                settings.flag(ClientSettings.COMMIT_ON_CHECKPOINT, hasGroup),
                settings.flag(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false) ? autoInterval : null);
    }
}
