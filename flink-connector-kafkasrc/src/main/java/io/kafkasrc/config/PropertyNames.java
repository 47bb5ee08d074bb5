package io.kafkasrc.config;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The properties that Kafka's clients and this connector define, and the names that are slips for them. */
public final class PropertyNames {
    /** Three edits would already turn a plug-in's {@code ssl.keystore.file} into {@code ssl.keystore.type}. */
    private static final int MAX_EDITS = 2;

    /** Plug-ins' own names that look like slips. */
    private static final Set<String> LOOKALIKES = Set.of("clientId", "client_id");

    private static final Map<String, ConfigDef.ConfigKey> OF_CONSUMER =
            ConsumerConfig.configDef().configKeys();

    private PropertyNames() {}

    /** Loaded only for a name that is not the consumer's, which spares most jobs the time. */
    private static final class All {
        static final Map<String, ConfigDef.ConfigKey> KNOWN = definitions();
    }

    private static Map<String, ConfigDef.ConfigKey> definitions() {
        ConfigDef.Importance low = ConfigDef.Importance.LOW;
        Map<String, ConfigDef.ConfigKey> known = new HashMap<>(new ConfigDef()
                .define(ClientSettings.CLIENT_ID_PREFIX, ConfigDef.Type.STRING, null, low, "")
                .define(ClientSettings.COMMIT_ON_CHECKPOINT, ConfigDef.Type.BOOLEAN, null, low, "")
                .define(ClientSettings.DISCOVERY_INTERVAL, ConfigDef.Type.LONG, null, low, "")
                .define(ClientSettings.REGISTER_METRICS, ConfigDef.Type.BOOLEAN, null, low, "")
                .define(ConfigProviders.NAMES, ConfigDef.Type.LIST, null, low, "")
                .configKeys());
        known.putAll(ProducerConfig.configDef().configKeys());
        known.putAll(AdminClientConfig.configDef().configKeys());
        known.putAll(OF_CONSUMER);
        return Map.copyOf(known);
    }

    static boolean isKnown(String name) {
        return definition(name).isPresent();
    }

    static Optional<ConfigDef.ConfigKey> definition(String name) {
        return Optional.ofNullable((OF_CONSUMER.containsKey(name) ? OF_CONSUMER : All.KNOWN).get(name));
    }

    /** Whether the value could be a secret. Nothing tells which of a plug-in's values are. */
    public static boolean maybeSecret(String name) {
        return definition(name).map(key -> key.type == ConfigDef.Type.PASSWORD).orElse(true);
    }

    /** The real name that an unknown one is a slip for, if it is. Otherwise it may be a plug-in's. */
    static Optional<String> meant(String name) {
        return meant(name, All.KNOWN.keySet());
    }

    static Optional<String> meant(String name, Collection<String> known) {
        if (LOOKALIKES.contains(name)) {
            return Optional.empty();
        }
        String bare = letters(name.replaceFirst("^properties\\.|\\.txt$", ""));
        return known.stream()
                .filter(real -> letters(real).equals(bare) || letters(real).equals(bare + "ms"))
                .sorted()
                .findFirst()
                .or(() -> name.contains(".") ? NearestName.of(name, known, MAX_EDITS) : Optional.empty());
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
