package io.kafkasrc.e2e.cli;

import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.e2e.KeyedCount;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A job that reads values such as "2:17", the 18th record of partition 2, and counts each partition's in keyed state. */
final class CountingJob implements AutoCloseable {
    static final String UID = "clicks";

    private static final TestKafka KAFKA = TestKafka.shared();
    private static final long FIRST_TIMESTAMP =
            Instant.parse("2024-05-01T10:00:00Z").toEpochMilli();
    private static final Map<UUID, Output> OUTPUTS = new ConcurrentHashMap<>();

    private record Output(Queue<String> values, Map<Integer, Integer> counts) {}

    private final UUID id = UUID.randomUUID();
    private final Output output = new Output(new ConcurrentLinkedQueue<>(), new ConcurrentHashMap<>());
    private final JobClient job;

    CountingJob(Source<String, ?, ?> source, Configuration configuration) throws Exception {
        OUTPUTS.put(id, output);
        StreamExecutionEnvironment env = TestFlink.env(2, configuration);
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "Clicks", Types.STRING)
                .uid(UID)
                .keyBy(CountingJob::partitionOf)
                .map(countingFor(id))
                .uid("count")
                .sinkTo(new DiscardingSink<>());
        job = env.executeAsync();
    }

    static KafkaSourceBuilder<String> source(String... topics) {
        return KafkaSource.<String>builder()
                .setBootstrapServers(KAFKA.bootstrapServers())
                .setTopics(topics)
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    static Configuration restoring(Path savepoint) {
        return new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint.toString());
    }

    /** Reads {@code records} records, and stops with a savepoint below {@code folder}. */
    static Path savepointAfter(Source<String, ?, ?> source, int records, Path folder) throws Exception {
        // Every state goes to a file of its own, compressed.
        Configuration configuration = Configuration.fromMap(Map.of(
                "execution.checkpointing.data-inline-threshold", "0",
                "execution.checkpointing.snapshot-compression", "true"));
        try (CountingJob job = new CountingJob(source, configuration)) {
            job.awaitValues(records);
            String path = job.job
                    .stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
            return Path.of(URI.create(path));
        }
    }

    /** Writes ten records to each of two partitions, reads them into a savepoint, and writes five more to each. */
    static Path savepointAtTen(String topic, Path folder) throws Exception {
        produce(topic, 0, 0, 10);
        produce(topic, 1, 0, 10);
        Path savepoint = savepointAfter(source(topic).build(), 20, folder);
        produce(topic, 0, 10, 15);
        produce(topic, 1, 10, 15);
        return savepoint;
    }

    /** Restores {@code savepoint}, and runs to the present end of {@code topics}. */
    static CountingJob toEnd(Path savepoint, String... topics) throws Exception {
        var source = source(topics).setBounded(OffsetsInitializer.latest()).build();
        try (CountingJob job = new CountingJob(source, restoring(savepoint))) {
            job.job.getJobExecutionResult().get(60, TimeUnit.SECONDS);
            return job;
        }
    }

    /** Writes the records numbered {@code from} to before {@code to}, a second apart. */
    static void produce(String topic, int partition, int from, int to) {
        KAFKA.produce(IntStream.range(from, to)
                .mapToObj(n -> new ProducerRecord<byte[], byte[]>(
                        topic, partition, timeOf(n).toEpochMilli(), null, TestKafka.bytes(partition + ":" + n)))
                .toList());
    }

    static Instant timeOf(int number) {
        return Instant.ofEpochMilli(FIRST_TIMESTAMP).plusSeconds(number);
    }

    /** The values of ranges of records, each given as partition, first number and the number after the last. */
    static List<String> ranges(int... triples) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < triples.length; i += 3) {
            for (int n = triples[i + 1]; n < triples[i + 2]; n++) {
                values.add(triples[i] + ":" + n);
            }
        }
        return values;
    }

    JobClient client() {
        return job;
    }

    void awaitValues(int count) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> {
                    if (job.getJobStatus().get() == JobStatus.FAILED) {
                        job.getJobExecutionResult().get();
                    }
                    return output.values().size() >= count;
                });
    }

    List<String> values() {
        return List.copyOf(output.values());
    }

    /** How many records each partition has had, since before any restore. Partitions without new ones are absent. */
    Map<Integer, Integer> counts() {
        return output.counts();
    }

    @Override
    public void close() {
        TestFlink.cancelJobs();
        OUTPUTS.remove(id);
    }

    private static int partitionOf(String value) {
        return Integer.parseInt(value.substring(0, value.indexOf(':')));
    }

    private static KeyedCount countingFor(UUID job) {
        return new KeyedCount((value, count) -> {
            OUTPUTS.get(job).counts().put(partitionOf(value), count);
            OUTPUTS.get(job).values().add(value);
        });
    }
}
