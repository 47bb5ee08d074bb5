package io.kafkasrc.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.SchemaRegistryStandIn;
import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's examples of the command line, in the order of each page. */
class CommandLineManualTest {
    private static final TestKafka KAFKA = TestKafka.shared();
    private static final SchemaRegistryStandIn REGISTRY = SchemaRegistryStandIn.start();
    private static final List<String> OUTPUTS =
            List.of("rewound", "translated", "converted", "for-apache", "plan-kafkasrc.json", "plan-apache.json");

    /** What stands in for each word of the examples that names a cluster, a topic or an input. */
    private static final Map<String, Object> WORDS = new HashMap<>();

    @TempDir
    Path outputs;

    @BeforeAll
    static void makeWhatTheExamplesName(@TempDir Path inputs) throws Exception {
        String clicks = clicks();
        Path savepoint = CountingJob.savepointAfter(CountingJob.source(clicks).build(), 8, inputs);
        String servers = KAFKA.bootstrapServers();
        WORDS.putAll(Map.of("clicks", clicks, "clicks=eu.clicks", clicks + "=" + clicks(), "orders", orders()));
        WORDS.putAll(Map.of("savepoint-1a2b3c", savepoint, "savepoint-4d5e6f", savepoint, "plan.json", plan(inputs)));
        WORDS.putAll(Map.of("kafka:9092", servers, "new-kafka:9092", servers, "http://registry:8081", REGISTRY.url()));
        WORDS.put("etl", TestKafka.uniqueName("etl"));
        WORDS.put(
                "kafka.properties",
                Files.writeString(inputs.resolve("kafka.properties"), "bootstrap.servers=" + servers));
    }

    @AfterAll
    static void stopRegistry() {
        REGISTRY.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/command-line.md", "docs/migration.md"})
    void everyCommandSucceeds(String page) {
        List<String> commands = ManualPage.at(page).blocks("sh").stream()
                .flatMap(block -> block.replace("\\\n", "").lines())
                .toList();

        assertThat(commands).allMatch(command -> command.startsWith("tools/kafkasrc "));
        for (String command : commands) {
            Stream<Object> arguments = Stream.of(command.split(" +"))
                    .skip(1)
                    .map(word -> OUTPUTS.contains(word) ? outputs.resolve(word) : WORDS.getOrDefault(word, word));
            assertThat(Cli.run(arguments.toArray()).exited(0).out()).as(command).isNotBlank();
        }
    }

    @Test
    void csvFileSetsItsOffsets() throws Exception {
        String csv = ManualPage.at("docs/command-line.md").blocks("csv").get(0);
        Path file = Files.writeString(
                outputs.resolve("offsets.csv"),
                csv.replace("clicks", WORDS.get("clicks").toString()));

        Cli run = Cli.run(
                "savepoint",
                "set-offsets",
                WORDS.get("savepoint-1a2b3c"),
                outputs.resolve("moved"),
                "--from-csv",
                file,
                "--json");

        assertThat(run.exited(0).json().findValuesAsText("after")).containsExactly("1200", "87");
    }

    private static String clicks() {
        String topic = KAFKA.newTopic("clicks", 4);
        IntStream.range(0, 4).forEach(partition -> CountingJob.produce(topic, partition, 0, 2));
        return topic;
    }

    private static String orders() {
        String topic = KAFKA.newTopic("orders", 1);
        int schema = REGISTRY.register("""
                {"type":"record","name":"Order","fields":[{"name":"id","type":"int"}]}""");
        KAFKA.produce(List.of(new ProducerRecord<>(topic, new byte[] {0, 0, 0, 0, (byte) schema, 2})));
        return topic;
    }

    private static Path plan(Path folder) {
        TableEnvironment tables = TestFlink.streamingTables(1);
        tables.executeSql("""
                CREATE TABLE clicks (url STRING) WITH ('connector' = 'kafka', 'topic' = 'clicks', 'format' = 'raw',
                  'properties.bootstrap.servers' = '%s', 'scan.startup.mode' = 'earliest-offset')""".formatted(KAFKA.bootstrapServers()));
        Path plan = folder.resolve("plan.json");
        tables.compilePlanSql("INSERT INTO clicks SELECT * FROM clicks").writeToFile(plan.toString());
        return plan;
    }
}
