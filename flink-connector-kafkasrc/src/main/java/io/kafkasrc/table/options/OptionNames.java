package io.kafkasrc.table.options;

import static io.kafkasrc.table.options.TableOptions.refusal;
import static java.util.stream.Collectors.joining;

import io.kafkasrc.config.NearestName;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** The names that one table may use, which depend on its formats. Refuses the others, with the nearest real one. */
public final class OptionNames {
    private final Set<String> known = new TreeSet<>();

    /** A format's option can be a map, whose entries are options beneath it. Flink checks those. */
    private final Set<String> openPrefixes = new TreeSet<>(Set.of(Options.PROPERTIES_PREFIX, Options.SINK_PREFIX));

    public OptionNames(Set<ConfigOption<?>> connectorOptions) {
        Stream.concat(connectorOptions.stream(), Options.FLINK.stream()).forEach(option -> known.add(option.key()));
    }

    /** Adds the options of a format that the table uses under {@code prefix}. */
    public void addFormat(String prefix, Collection<ConfigOption<?>> options) {
        for (ConfigOption<?> option : options) {
            addFormatOption(prefix + option.key());
            option.fallbackKeys().forEach(fallback -> addFormatOption(prefix + fallback.getKey()));
        }
    }

    /** Throws if any of {@code given} is not an option of the table. */
    public void check(Collection<String> given) {
        String complaints = given.stream()
                .filter(name -> !known.contains(name) && openPrefixes.stream().noneMatch(name::startsWith))
                .sorted()
                .map(name -> "There is no option '" + name + "'." + advice(name))
                .collect(joining(" "));
        if (!complaints.isEmpty()) {
            throw refusal("%s", complaints);
        }
    }

    private void addFormatOption(String name) {
        known.add(name);
        // A '#' stands for an index.
        openPrefixes.add(name.contains("#") ? name.substring(0, name.indexOf('#')) : name + ".");
    }

    private String advice(String name) {
        if (name.equals(Options.KEY_FIELDS.key())) {
            return " An upsert table takes its key fields from the PRIMARY KEY.";
        }
        return meant(name.strip().toLowerCase(Locale.ROOT))
                .map(meant -> " Did you mean '" + meant + "'?")
                .orElse("");
    }

    /** The real name behind a typing error, a missing prefix or a surplus one. */
    private Optional<String> meant(String name) {
        Set<String> candidates = new TreeSet<>(known);
        ConsumerConfig.configNames().forEach(property -> candidates.add(Options.PROPERTIES_PREFIX + property));
        return Stream.of(name, "value." + name, "scan." + name, Options.PROPERTIES_PREFIX + name)
                .map(guess -> NearestName.of(guess, candidates))
                .flatMap(Optional::stream)
                .findFirst()
                .or(() -> known.stream()
                        .filter(real -> name.endsWith("." + real) || real.startsWith(name))
                        .findFirst());
    }
}
