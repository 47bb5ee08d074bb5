package io.kafkasrc.table.options;

import static java.util.stream.Collectors.joining;

import io.kafkasrc.config.ClientFiles;
import io.kafkasrc.config.NearestName;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** The options of one table, read the way people type them. */
public final class TableOptions {
    private final Configuration values;

    public TableOptions(Configuration values) {
        this.values = values;
    }

    /**
     * Strips the values of our own options and drops the blank ones, which is how a hint takes an option away. The
     * options of formats and Kafka's properties stay as they are, since a space can mean something there.
     */
    public static Map<String, String> tidy(Map<String, String> options) {
        Map<String, String> tidied = new HashMap<>(options);
        for (ConfigOption<?> option : Options.ALL) {
            tidied.computeIfPresent(option.key(), (key, value) -> value.isBlank() ? null : value.strip());
        }
        return tidied;
    }

    /** An error for the user; the arguments are as for {@link String#format}. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    public static ValidationException refusal(String format, @Nullable Object... arguments) {
        return new ValidationException(String.format(Locale.ROOT, format, arguments));
    }

    /** How a choice is written in SQL. */
    public static String spelling(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public <T> Optional<T> get(ConfigOption<T> option) {
        return values.getOptional(option);
    }

    public boolean has(ConfigOption<?> option) {
        return values.contains(option);
    }

    /** The entries of a list, without the blank ones that stray separators leave. */
    public List<String> list(ConfigOption<List<String>> option) {
        return get(option).orElse(List.of()).stream()
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** One of the constants of {@code type}, in any case, with hyphens or underscores. */
    public <E extends Enum<E>> Optional<E> choice(ConfigOption<String> option, Class<E> type) {
        return get(option).map(given -> {
            List<String> spellings = Arrays.stream(type.getEnumConstants())
                    .map(TableOptions::spelling)
                    .toList();
            String word = given.strip().toLowerCase(Locale.ROOT).replace('_', '-');
            if (!spellings.contains(word)) {
                throw refusal(
                        "'%s' cannot be '%s'. It is one of %s.%s",
                        option.key(),
                        given,
                        spellings.stream().collect(joining("', '", "'", "'")),
                        NearestName.hint(word, spellings));
            }
            return type.getEnumConstants()[spellings.indexOf(word)];
        });
    }

    /** The files that hold client properties. No name has a comma, so that may stand between the keys too. */
    public ClientFiles files() {
        return new ClientFiles(
                get(Options.PROPERTIES_FILE).orElse(null),
                get(Options.PROPERTIES_DIR).orElse(null),
                list(Options.PROPERTIES_DIR_KEYS).stream()
                        .flatMap(keys -> Arrays.stream(keys.split(",", 0)))
                        .toList(),
                get(Options.JAAS_FILE).orElse(null));
    }

    /** The options that start with {@code prefix}, without it. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new HashMap<>();
        values.toMap().forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }
}
