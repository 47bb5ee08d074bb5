package io.kafkasrc.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Checks Kafka properties, and reads the connector's own keys among them. */
final class PropertyRules {
    private static final Duration DEFAULT_DISCOVERY_INTERVAL = Duration.ofSeconds(30);
    private static final long MIN_METADATA_AGE_MILLIS = 100;

    /** Keys that Kafka's clients would act on, and why this source cannot. */
    private static final Map<String, String> UNUSABLE = Map.of(
            ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
            "interceptors are called by KafkaConsumer, which this source does not use. Move the logic into a RecordDecoder",
            "bootstrap.controllers",
            "controllers do not serve records. List brokers in 'bootstrap.servers'");

    private static final Set<String> DESERIALIZERS =
            Set.of(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG);

    private PropertyRules() {}

    /** Refuses, by name, a property that is malformed, cannot work here, or is a slip for a real one. */
    static void check(Map<String, Property> properties) {
        properties.forEach((key, property) -> {
            Object value = property.value();
            if (UNUSABLE.containsKey(key)
                    && !value.toString().isBlank()
                    && !List.of().equals(value)) {
                throw property.refusal(key, "cannot work here: " + UNUSABLE.get(key) + ".");
            }
            if (property.file() != null
                    && DESERIALIZERS.contains(key)
                    && !value.toString().contains("org.apache.kafka.common.serialization.")) {
                throw property.refusal(
                        key, "shapes the job, so it cannot come from a file. Give it directly, or remove it.");
            }
            PropertyNames.definition(key)
                    .ifPresentOrElse(
                            definition -> checkValue(definition, property),
                            () -> checkUnknown(key, property, properties.keySet()));
        });
    }

    /** Plug-ins have keys of their own, so an unknown one is an error only if it is nearly a real one that is not set. Jobs pass all their arguments as properties, {@code bootstrapServers} among them. */
    private static void checkUnknown(String key, Property property, Set<String> given) {
        PropertyNames.meant(key).filter(real -> !given.contains(real)).ifPresent(real -> {
            throw new IllegalArgumentException(
                    "There is no Kafka property '" + key + "'" + property.origin() + ". Did you mean '" + real + "'?");
        });
    }

    private static void checkValue(ConfigDef.ConfigKey definition, Property property) {
        // Classes and config providers may exist only where the job runs.
        if (definition.type == ConfigDef.Type.CLASS || ConfigProviders.hasVariable(property.value())) {
            return;
        }
        try {
            Object parsed = ConfigDef.parseType(
                    definition.name, ClientSettings.normalize(definition.name, property.value()), definition.type);
            if (definition.validator != null) {
                definition.validator.ensureValid(definition.name, parsed);
            }
        } catch (ConfigException e) {
            // Kafka's message starts with the value, which in a damaged file can have swallowed a secret.
            String[] halves = String.valueOf(e.getMessage()).split(" for configuration " + definition.name + ": ", 0);
            String reason = halves.length > 1 ? halves[halves.length - 1] : "Expected " + definition.validator;
            boolean quotable = property.file() == null
                    && definition.type != ConfigDef.Type.PASSWORD
                    && property.value().toString().matches("[\\w .-]{0,40}");
            throw property.refusal(
                    definition.name,
                    (quotable ? "cannot be '" + property.value() + "'. " : "has a value that it cannot take. ")
                            + reason.replaceFirst("\\.?$", "."));
        }
    }

    /** How often to look for new partitions when the user set no interval on the builder; zero for never. */
    static Duration discoveryInterval(ClientSettings settings) {
        return settings.get(ClientSettings.DISCOVERY_INTERVAL)
                .map(millis -> Math.max(0, Long.parseLong(millis)))
                // To Kafka, an age of zero means "always", not "never".
                .or(() -> settings.get(ConsumerConfig.METADATA_MAX_AGE_CONFIG)
                        .map(millis -> Math.max(MIN_METADATA_AGE_MILLIS, Long.parseLong(millis))))
                .map(Duration::ofMillis)
                .orElse(DEFAULT_DISCOVERY_INTERVAL);
    }

    /** When the properties ask for commits. */
    static SourceSettings.Commits commits(ClientSettings settings) {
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
