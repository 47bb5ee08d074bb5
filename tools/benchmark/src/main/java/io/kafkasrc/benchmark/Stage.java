package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.data.LogWriter;
import io.kafkasrc.benchmark.trial.BrokerWarmUp;
import io.kafkasrc.benchmark.workload.Route;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.broker.Node;
import io.kafkasrc.broker.Patience;
import io.kafkasrc.broker.SchemaRegistryStandIn;
import io.kafkasrc.broker.Topics;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** A Kafka cluster that holds one dataset and its sample at a time. */
final class Stage implements AutoCloseable {
    private static final File SHARED_MEMORY = new File("/dev/shm");
    private static final long NEEDED_BYTES = 3L << 30;

    private static final long LINKED_BYTES = 1 << 20;

    private final Route route;
    private final @Nullable Path keep;
    private final EmbeddedKafka kafka;
    private final SchemaRegistryStandIn registry;
    private final Path scratch;
    private final Set<String> topics = new HashSet<>();

    /** With {@code keep}, log files stay in that directory, and a later run takes them from there. */
    Stage(Route route, @Nullable Path keep) throws IOException {
        this.route = route;
        this.keep = keep;
        kafka = EmbeddedKafka.builder()
                .brokers(route.brokers())
                .listeners(route.listener())
                .optimised()
                .storageUnder(keep == null ? fastestStorage() : Files.createDirectories(keep))
                .config("broker.session.timeout.ms", "120000")
                .config("log.retention.check.interval.ms", "5000")
                .config("log.segment.bytes", String.valueOf(16 << 20))
                .config("log.index.size.max.bytes", String.valueOf(64 << 10))
                .config("log.cleaner.backoff.ms", "600000")
                .config("log.segment.delete.delay.ms", "200")
                .start();
        registry = SchemaRegistryStandIn.start();
        // Inside the cluster's directory, which is removed however this JVM ends.
        scratch = kafka.broker(0).dataDirectory().resolveSibling("scratch");
        delayBy(route.roundTripMillis());
    }

    /** Gets the brokers' code compiled. Call it before the first trial, which takes the CPU from their compilers. */
    void warmUp() throws IOException {
        load(BrokerWarmUp.DATA);
        delayBy(0);
        BrokerWarmUp.run(clientProperties());
        delayBy(route.roundTripMillis());
    }

    private void delayBy(int millis) {
        if (route.listener() == Listener.PROXIED) {
            kafka.brokers().forEach(broker -> broker.proxy().delay(Duration.ofMillis(millis)));
        }
    }

    /** Whether the next dataset, which is reached by this route, can be loaded here. */
    boolean canServe(Route next) {
        return route == next && kafka.brokers().stream().allMatch(Node::isRunning);
    }

    /** Replaces the dataset before. */
    void load(Dataset dataset) throws IOException {
        Supplier<String> schema = dataset.payload().registrySchema();
        if (schema != null) {
            registry.register(schema.get());
        }
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()))) {
            unload(admin);
            create(dataset, new Topics(admin));
            if (!dataset.topics().containsAll(dataset.sample().topics())) {
                create(dataset.sample(), new Topics(admin));
            }
            // The first look-up makes the broker create its offsets topic, which no trial should have to wait for.
            Topics.result(admin.listConsumerGroupOffsets("bench").partitionsToOffsetAndMetadata());
        }
    }

    Map<String, String> clientProperties() {
        return kafka.clientProperties(route.listener());
    }

    String registryUrl() {
        return registry.url();
    }

    /** An empty directory, in place of the one before. */
    Path newScratchDirectory() throws IOException {
        FileUtils.deleteDirectory(scratch.toFile());
        return Files.createDirectories(scratch);
    }

    @Override
    public void close() {
        registry.close();
        kafka.close();
    }

    /** Waits for the files to go, so that neither their memory nor their removal touches the next trial. */
    private void unload(Admin admin) {
        topics.forEach(new Topics(admin)::delete);
        Patience.await(
                "the files of " + topics + " to be removed",
                () -> kafka.brokers().stream()
                        .flatMap(broker ->
                                Arrays.stream(broker.dataDirectory().toFile().list()))
                        .noneMatch(file -> topics.stream().anyMatch(file::startsWith)));
        topics.clear();
    }

    /** The topics of a dataset are alike, so they share their large files. */
    private void create(Dataset dataset, Topics creator) throws IOException {
        Path store = keep == null ? newScratchDirectory() : keep;
        Path files = written(store.resolve(dataset.topics().getFirst()), dataset);
        for (String topic : dataset.topics()) {
            Map<Integer, List<Integer>> brokers = new HashMap<>();
            for (int partition = 0; partition < dataset.partitions(); partition++) {
                int broker = partition % route.brokers();
                brokers.put(partition, List.of(broker));
                link(
                        files.resolve(String.valueOf(partition)),
                        kafka.broker(broker).dataDirectory().resolve(topic + "-" + partition));
            }
            topics.add(topic);
            creator.create(new NewTopic(topic, brokers));
        }
    }

    private static Path written(Path directory, Dataset dataset) throws IOException {
        Path complete = directory.resolve("complete");
        if (!Files.exists(complete)) {
            FileUtils.deleteDirectory(directory.toFile());
            LogWriter writer = new LogWriter(dataset);
            for (int partition = 0; partition < dataset.partitions(); partition++) {
                writer.write(partition, directory.resolve(String.valueOf(partition)));
            }
            Files.createFile(complete);
        }
        return directory;
    }

    /** Links a large segment, which the broker only reads, and copies the files that it may change. */
    private static void link(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> files = Files.list(from)) {
            for (Path file : files.toList()) {
                if (file.toString().endsWith(".log") && Files.size(file) > LINKED_BYTES) {
                    Files.createLink(to.resolve(file.getFileName()), file);
                } else {
                    Files.copy(file, to.resolve(file.getFileName()));
                }
            }
        }
    }

    private static Path fastestStorage() {
        return SHARED_MEMORY.canWrite() && SHARED_MEMORY.getUsableSpace() > NEEDED_BYTES
                ? SHARED_MEMORY.toPath()
                : Path.of(System.getProperty("java.io.tmpdir"));
    }
}
