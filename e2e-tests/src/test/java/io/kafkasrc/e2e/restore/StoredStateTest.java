package io.kafkasrc.e2e.restore;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores state that other releases wrote, after reading ten records from each of a topic's ten partitions. */
@ExtendWith(TestFlink.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StoredStateTest {
    private static final Path APACHES = Path.of("../../shared/data/apache-savepoints");
    private static final Path OURS = Path.of("src/test/resources/savepoints");
    private static final String NEW_FIXTURE = "kafkasrc.new-savepoint";
    private static final String TOPIC = "topic";
    private static final int PARTITIONS = 10;
    private static final int READ = 10;

    private final TestKafka kafka = TestKafka.shared();
    private boolean created;

    @BeforeEach
    void createTopic() {
        kafka.createTopic(
                new NewTopic(TOPIC, Optional.of(PARTITIONS), Optional.empty()).configs(Map.of("retention.ms", "-1")));
        created = true;
        produce(0, READ);
    }

    @AfterEach
    void deleteTopic() {
        TestFlink.cancelJobs();
        if (created) {
            kafka.deleteTopic(TOPIC);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"enumerator-v1", "enumerator-v2", "enumerator-v3"})
    void apachesSavepointGoesOnAtItsOffsets(String name) throws Exception {
        assumeTrue(Files.isDirectory(APACHES), "needs " + APACHES);
        produce(READ, READ + 1);

        ours().uid("kafka-source-operator-uid")
                .from(APACHES.resolve(name).toRealPath().toString())
                .start()
                .awaitValues(values(READ, READ + 1));
    }

    @Test
    void apachesRetainedCheckpointGoesOnAtItsOffsets(@TempDir Path directory) throws Exception {
        RunningJob apaches = RunningJob.of(KafkaSource.<String>builder()
                        .setBootstrapServers(kafka.bootstrapServers())
                        .setTopics(TOPIC)
                        .setValueOnlyDeserializer(new SimpleStringSchema())
                        .build())
                .with("execution.checkpointing.dir", directory.toUri().toString())
                .with("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION")
                .start()
                .awaitValues(values(0, READ));
        TestFlink.cancelJobs();
        String checkpoint = TestFlink.cluster()
                .getArchivedExecutionGraph(apaches.client().getJobID())
                .get()
                .getCheckpointStatsSnapshot()
                .getHistory()
                .getLatestCompletedCheckpoint()
                .getExternalPath();
        produce(READ, READ + 1);

        ours().readers(3).from(checkpoint).start().awaitValues(values(0, READ + 1));
    }

    /** The topic has another id than it had then, so the stored fingerprints must match too. */
    @ParameterizedTest
    @ValueSource(strings = "version-1000")
    void ourSavepointGoesOnAtItsOffsets(String name) throws Exception {
        produce(READ, READ + 1);

        ours().readers(3)
                .from(OURS.resolve(name).toRealPath().toString())
                .start()
                .awaitValues(values(0, READ + 1));
    }

    /** Adds a fixture for a new version of the state. It never replaces one. */
    @Test
    @Order(1)
    @EnabledIfSystemProperty(named = NEW_FIXTURE, matches = ".+")
    void storesOurSavepoint(@TempDir Path directory) throws Exception {
        String savepoint = ours(OffsetsInitializer.earliest())
                .start()
                .awaitValues(values(0, READ))
                .stop(directory);

        Path fixture = Files.createDirectories(OURS.resolve(System.getProperty(NEW_FIXTURE)));
        Files.copy(Path.of(URI.create(savepoint)).resolve("_metadata"), fixture.resolve("_metadata"));
    }

    /** Without its state, this source would emit nothing. */
    private RunningJob.Launch ours() {
        return ours(OffsetsInitializer.latest());
    }

    private RunningJob.Launch ours(OffsetsInitializer start) {
        return RunningJob.of(
                RunningJob.source(kafka.bootstrapServers()).setTopics(TOPIC).setStartingOffsets(start));
    }

    /** Values are numbered across the partitions, and a value's number is also its timestamp. */
    private void produce(int fromOffset, int toOffset) {
        kafka.produce(values(fromOffset, toOffset).stream()
                .map(value -> new ProducerRecord<byte[], byte[]>(
                        TOPIC, Integer.parseInt(value) % PARTITIONS, Long.valueOf(value), null, TestKafka.bytes(value)))
                .toList());
    }

    private static List<String> values(int fromOffset, int toOffset) {
        return IntStream.range(fromOffset * PARTITIONS, toOffset * PARTITIONS)
                .mapToObj(String::valueOf)
                .toList();
    }
}
