package io.kafkasrc.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Has Kafka's config providers fill in variables such as {@code ${file:/etc/kafka.properties:password}}. */
final class ConfigProviders {
    static final String NAMES = "config.providers";

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.-]{1,100}):[^}]{0,4096}}");

    /** The usual names of Kafka's own providers. Other text of this form may be part of a password. */
    private static final Set<String> CUSTOMARY = Set.of("file", "dir", "directory", "env");

    private ConfigProviders() {}

    static boolean hasVariable(Object value) {
        return value instanceof String text && VARIABLE.matcher(text).find();
    }

    static boolean isVariable(String value) {
        return VARIABLE.matcher(value).matches();
    }

    /**
     * The properties with their variables filled in, and without the providers' own settings, so that no client asks
     * them again. Where Kafka would leave a variable that has no value in place, this throws.
     */
    static Map<String, Property> resolve(Map<String, Property> properties) {
        Map<String, Object> question = new HashMap<>();
        Map<String, Property> resolved = new TreeMap<>();
        properties.forEach((key, property) -> {
            if (key.equals(NAMES) || key.startsWith(NAMES + ".")) {
                question.put(key, ClientSettings.normalize(key, property.value()));
            } else {
                resolved.put(key, property);
            }
        });
        List<String> declared =
                List.of(ClientSettings.text(question.getOrDefault(NAMES, "")).split("\\s*,\\s*", 0));
        question.put(NAMES, String.join(",", declared));
        // Each variable is asked for by itself, so that the line break which ends a file stays out of a longer value.
        List<String> variables = new ArrayList<>();
        resolved.forEach((key, property) -> VARIABLE.matcher(property.value().toString())
                .results()
                .filter(variable -> declared.contains(variable.group(1))
                        || CUSTOMARY.contains(variable.group(1))
                        || !PropertyNames.maybeSecret(key))
                .forEach(variable -> variables.add(variable.group())));
        if (!variables.isEmpty()) {
            variables.forEach(variable -> question.put(variable, variable));
            Map<String, Object> answers = ask(question);
            resolved.replaceAll((key, property) ->
                    hasVariable(property.value()) ? property.withValue(fillIn(key, property, answers)) : property);
        }
        return resolved;
    }

    /** What Kafka itself makes of {@code properties}. */
    static Map<String, Object> ask(Map<String, ?> properties) {
        try {
            return new AbstractConfig(new ConfigDef(), properties, false).originals();
        } catch (ConfigException e) {
            throw new IllegalArgumentException(
                    "A config provider failed on the machine " + LocalFiles.machine() + ": " + e.getMessage());
        }
    }

    private static String fillIn(String key, Property property, Map<String, Object> answers) {
        return VARIABLE.matcher(property.value().toString()).replaceAll(variable -> {
            Object answer = answers.get(variable.group());
            if (variable.group().equals(answer)) {
                throw property.refusal(
                        key,
                        "refers to " + answer + ", which has no value on the machine " + LocalFiles.machine()
                                + ". Check the path and the key, and that '" + NAMES + "' lists '" + variable.group(1)
                                + "' and '" + NAMES + "." + variable.group(1) + ".class' is set.");
            }
            return Matcher.quoteReplacement(
                    answer == null ? variable.group() : answer.toString().replaceFirst("\\r?\\n\\z", ""));
        });
    }
}
