package io.kafkasrc.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.Jdk;
import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@link CompactSuite} with the packaged connector on the rows of the manual's compatibility table: the first and
 * the last, or those in which the expression {@code -Dkafkasrc.matrix} is found. Flink runs on the Java in
 * {@code FLINK_JAVA_HOME}, if that is set.
 */
class MatrixTest {
    private static final Pattern ROW = Pattern.compile(
            "(?m)^\\| ([\\d.]+) \\| ([\\d.]+) \\| (\\d[^|]+) \\| (thin|SQL)(?:, beside Apache's thin (\\S+))? \\|$");
    private static final String JAVA_HOME = System.getenv("FLINK_JAVA_HOME");
    private static final Map<String, FilledBroker> BROKERS = new HashMap<>();

    /** @param apache the version of Apache's thin jar beside ours, or null */
    record Combination(String flink, String clients, String broker, boolean sqlJar, String apache) {
        /** Flink's own, older lz4-java and snappy-java come first, which is the harder case. */
        List<Path> jars() {
            return Jars.join(
                    Jars.flink(flink),
                    sqlJar ? Jars.join(List.of(Jars.sql()), Jars.jsonLibraries()) : Jars.thinWithClients(clients),
                    apache == null ? List.of() : List.of(Jars.apache("flink-connector-kafka", apache)));
        }

        String writeGuarantee() {
            return apache == null ? CompactSuite.NO_WRITING : "exactly-once";
        }

        @Override
        public String toString() {
            return "Flink " + flink + ", kafka-clients " + clients + ", broker " + broker
                    + (apache == null ? "" : ", Apache " + apache);
        }
    }

    private static List<Combination> table() {
        return ROW.matcher(ManualPage.at("docs/compatibility.md").text())
                .results()
                .map(row -> new Combination(
                        row.group(1), row.group(2), row.group(3), row.group(4).equals("SQL"), row.group(5)))
                .toList();
    }

    static List<Combination> chosen() {
        List<Combination> table = table();
        String wanted = System.getProperty("kafkasrc.matrix");
        return wanted == null
                ? List.of(table.get(0), table.get(table.size() - 1))
                : table.stream()
                        .filter(row ->
                                Pattern.compile(wanted).matcher(row.toString()).find())
                        .toList();
    }

    @AfterAll
    static void stopBrokers() {
        BROKERS.values().forEach(FilledBroker::close);
    }

    @Test
    void tableHasEverySupportedVersion() {
        assertThat(table()).map(row -> minor(row.flink())).containsOnly("1.20", "2.0", "2.1", "2.2", "2.3");
        assertThat(table()).map(row -> minor(row.broker())).containsOnly("2.8", "3.9", "4.4");
        assertThat(table())
                .map(row -> minor(row.clients()))
                .containsOnly("3.4", "3.5", "3.6", "3.7", "3.8", "3.9", "4.0", "4.1", "4.2", "4.3", "4.4");
    }

    @ParameterizedTest
    @MethodSource("chosen")
    void readsRestoresAndQueries(Combination versions, @TempDir Path directory) throws Exception {
        List<Path> jars = Jars.join(versions.jars(), List.of(Jars.compileForJava17(CompactSuite.class, directory)));
        FilledBroker broker = broker(versions.broker());
        TestKafka kafka = broker.kafka();
        String name = kafka.newTopic("run", 3);

        kafka.createTopic(name + "-written", 1);

        String log = new Jvm(
                        JAVA_HOME == null
                                ? Jdk.program("java")
                                : Path.of(JAVA_HOME, "bin", "java").toString(),
                        directory,
                        jars,
                        CompactSuite.class.getName(),
                        directory.toString(),
                        kafka.bootstrapServers(),
                        name,
                        versions.writeGuarantee())
                .result();

        assertThat(directory.resolve("flink")).hasContent(versions.flink());
        assertThat(log).contains("Kafka version: " + versions.clients());
        assertThat(lines(directory, "bounded")).containsExactlyInAnyOrderElementsOf(broker.committed());
        assertThat(kafka.committedOffsets(name)).containsAllEntriesOf(kafka.endOffsets("log-transactions"));
        assertThat(lines(directory, "restored"))
                .map(Integer::valueOf)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 2 * CompactSuite.RECORDS_PER_RUN)
                        .boxed()
                        .toList());
        assertThat(lines(directory, "sql"))
                .containsExactlyInAnyOrder("1 json", "2 json", "0 avro", "1 avro", "2 avro", "3 avro");
        if (versions.apache() != null) {
            assertThat(lines(directory, "written")).containsExactly("0 written", "1 written", "2 written", "3 written");
        }
        assertThat(log.lines())
                .as("errors, and fallbacks to Flink's formats")
                .noneMatch(line -> line.matches(".*ERROR io.kafkasrc.*|.* io.kafkasrc.format.*"));
        System.out.println("Passed: " + versions);
    }

    private static FilledBroker broker(String description) throws IOException {
        if (!BROKERS.containsKey(description)) {
            BROKERS.put(description, new FilledBroker(description));
        }
        return BROKERS.get(description);
    }

    private static List<String> lines(Path directory, String file) throws IOException {
        return Files.readAllLines(directory.resolve(file));
    }

    private static String minor(String version) {
        return version.substring(0, version.lastIndexOf('.'));
    }
}
