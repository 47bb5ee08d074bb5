package io.kafkasrc.table;

import static io.kafkasrc.table.DeclaredTable.plain;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.table.options.Options;
import io.kafkasrc.table.options.Positions;
import io.kafkasrc.table.options.TableOptions;
import io.kafkasrc.table.rows.Layouts;
import io.kafkasrc.table.rows.Metadata;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps docs/options.md equal to the code. */
class OptionsManualTest {
    private static final Map<String, Entry> ENTRIES = new LinkedHashMap<>();
    private static String manual;

    private record Entry(String byDefault, String meaning) {}

    @BeforeAll
    static void readManual() throws IOException {
        manual = Files.readString(Path.of("../docs/options.md"));
        boolean inOptionTable = false;
        for (String line : manual.lines().toList()) {
            inOptionTable = line.startsWith("| Option |") || (inOptionTable && line.startsWith("|"));
            if (inOptionTable && line.startsWith("| `")) {
                String[] cells = line.split("\\|");
                ENTRIES.put(code(cells[1]).get(0), new Entry(cells[2].strip(), cells[4]));
            }
        }
    }

    @Test
    void listsExactlyTheOptionsThatATableTakes() {
        Stream<String> named = Stream.concat(Options.ALL.stream(), Options.FLINK.stream())
                .map(ConfigOption::key)
                .filter(key -> !key.equals("property-version"));
        Stream<String> open = Stream.of(Options.PROPERTIES_PREFIX + "*", Options.SINK_PREFIX + "*");

        assertThat(ENTRIES.keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(named, open).toList());
    }

    @Test
    void namesExactlyTheMethodsOfTheBuilder() {
        Set<String> setters = Arrays.stream(KafkaSourceBuilder.class.getMethods())
                .map(Method::getName)
                .filter(name -> name.startsWith("set"))
                .collect(toSet());

        assertThat(code(manual).stream()
                        .filter(word -> word.matches("set[A-Z]\\w+"))
                        .collect(toSet()))
                .isEqualTo(setters);
    }

    @Test
    void namesEveryChoice() {
        Map<ConfigOption<String>, Enum<?>[]> choices = Map.of(
                Options.STARTUP_MODE, Positions.StartupMode.values(),
                Options.BOUNDED_MODE, Positions.BoundedMode.values(),
                Options.VALUE_FIELDS_INCLUDE, Layouts.ValueFields.values(),
                Options.ON_DATA_LOSS, OnDataLoss.values(),
                Options.ON_TOPIC_REPLACED, OnTopicReplaced.values(),
                Options.ON_MISSING_TOPIC, OnMissingTopic.values(),
                Options.ON_BAD_RECORD, OnBadRecord.values(),
                Options.ASSIGNMENT, Assignment.values(),
                Options.PUSH_DOWN, KafkaTable.PushDown.values());

        choices.forEach((option, values) -> assertThat(
                        code(ENTRIES.get(option.key()).meaning()))
                .map(word -> word.toLowerCase(Locale.ROOT).replace('_', '-'))
                .containsAll(Arrays.stream(values).map(TableOptions::spelling).toList()));
    }

    @Test
    void givingTheStatedDefaultChangesNothing() throws IOException {
        List<String> stated = Options.ALL.stream()
                .map(ConfigOption::key)
                .filter(key -> ENTRIES.get(key).byDefault().matches("`[^`]+`"))
                .toList();

        assertThat(stated).hasSizeGreaterThan(10);
        for (String key : stated) {
            String option = key + "=" + code(ENTRIES.get(key).byDefault()).get(0);
            assertThat(plain().with(option).fingerprint()).as(option).isEqualTo(plain().fingerprint());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "scan.partitions=1",
        "scan.topic-partition-discovery.interval=0",
        "scan.on-data-loss=continue",
        "scan.on-topic-replaced=from-beginning",
        "scan.on-missing-topic=wait",
        "scan.on-bad-record=skip",
        "scan.on-bad-record=dead-letter|scan.dead-letter.topic=bad",
        "scan.assignment=co-partitioned",
        "scan.partition-idle-timeout=1 min",
        "scan.buffer-memory=8 mb",
        "scan.rate-limit.records-per-second=10",
        "scan.checkpoint.trigger-count=10",
        "scan.parallelism=3",
        "scan.push-down=on",
        "scan.fast-decoders=false",
        "properties.fetch.max.wait.ms=10"
    })
    void anotherValueReachesTheSource(String option) throws IOException {
        assertThat(plain().with(option).fingerprint()).isNotEqualTo(plain().fingerprint());
    }

    @Test
    void sqlPageGivesEveryMetadataColumnWithItsType() throws IOException {
        String page = Files.readString(Path.of("../docs/sql.md"));
        var types = ((KafkaTableSource) plain().scan()).listReadableMetadata();

        for (Metadata metadata : Metadata.values()) {
            String type = types.get(metadata.key()).toString().replace("`", "");
            assertThat(page).contains("| `" + metadata.key() + "` | `" + type + "` |");
        }
    }

    private static List<String> code(String markdown) {
        return Pattern.compile("`([^`\n]+)`")
                .matcher(markdown)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
