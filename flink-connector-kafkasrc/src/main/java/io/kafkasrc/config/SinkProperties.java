package io.kafkasrc.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/**
 * The properties of a table for Apache's sink, which takes no files and puts whatever it is given into the job graph.
 * A secret from a file is therefore handed over as a variable, which Kafka's own providers fill in on the cluster.
 */
public final class SinkProperties {
    private static final String FILE = "kafkasrc-file";
    private static final String DIRECTORY = "kafkasrc-dir";
    private static final Pattern KAFKA_CLASS =
            Pattern.compile("^\\s*(?:" + Pattern.quote(ClientSettings.RELOCATION) + ")?(?=org\\.apache\\.kafka\\.)");

    private SinkProperties() {}

    /**
     * Reads the files, to learn which properties they hold.
     *
     * @param classes where Apache's connector is, with or without a kafka-clients of its own
     */
    public static Map<String, String> of(Map<String, String> given, ClientFiles files, ClassLoader classes) {
        Map<String, String> properties = new TreeMap<>();
        files.merge(new HashMap<>(given)).forEach((key, property) -> {
            Path file = property.file();
            String value = property.value().toString();
            if (file == null || !PropertyNames.maybeSecret(key) || key.startsWith(ConfigProviders.NAMES)) {
                properties.put(
                        key,
                        ConfigProviders.hasVariable(value)
                                ? value
                                : ClientSettings.normalize(key, value).toString());
            } else {
                properties.put(key, ConfigProviders.isVariable(value) ? value : variable(key, property, file));
            }
        });
        if (files.any()) {
            properties.merge(ConfigProviders.NAMES, FILE + "," + DIRECTORY, (own, ours) -> own + "," + ours);
            properties.putAll(providers());
        }
        String provider = ClientSettings.RELOCATION + FileConfigProvider.class.getName();
        boolean relocated = classes.getResource(provider.replace('.', '/') + ".class") != null;
        properties.replaceAll(
                (key, value) -> KAFKA_CLASS.matcher(value).replaceFirst(relocated ? ClientSettings.RELOCATION : ""));
        return properties;
    }

    private static Map<String, String> providers() {
        return Map.of(
                ConfigProviders.NAMES + "." + FILE + ".class", FileConfigProvider.class.getName(),
                ConfigProviders.NAMES + "." + DIRECTORY + ".class", DirectoryConfigProvider.class.getName());
    }

    /** Kafka's providers forgive less than we do, so the variable is tried here, where an error can be explained. */
    private static String variable(String key, Property property, Path file) {
        String variable = property.setting().equals(ClientFiles.PROPERTIES_FILE)
                ? "${" + FILE + ":" + file + ":" + key + "}"
                : "${" + DIRECTORY + ":" + file.getParent() + ":" + file.getFileName() + "}";
        Map<String, String> question = new HashMap<>(providers());
        question.put(ConfigProviders.NAMES, FILE + "," + DIRECTORY);
        question.put(key, variable);
        String answer = String.valueOf(ConfigProviders.ask(question).get(key));
        obstacle(key, property.value().toString(), answer).ifPresent(obstacle -> {
            throw property.refusal(
                    key,
                    "cannot be handed to Apache's connector without putting it into the job graph: " + obstacle + ".");
        });
        return variable;
    }

    private static Optional<String> obstacle(String key, String ours, String kafkas) {
        if (ConfigProviders.hasVariable(ours)) {
            return Optional.of("it holds a variable among other text. Give it as 'properties." + key + "' instead");
        }
        if (key.equals(SaslConfigs.SASL_JAAS_CONFIG) && !Login.isBareEntry(ours)) {
            return Optional.of("it must be one bare entry. Remove any KafkaClient { }; and # comments around it");
        }
        return ours.replaceAll("\\s", "").equals(kafkas.replaceAll("\\s", ""))
                ? Optional.empty()
                : Optional.of("Kafka reads the file differently. Save it without a byte order mark or trailing spaces");
    }
}
