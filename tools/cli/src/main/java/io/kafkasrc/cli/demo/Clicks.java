package io.kafkasrc.cli.demo;

import io.kafkasrc.broker.Topics;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The demo's topic. It is written on a simulated clock, and keeps its own count of what each minute got. */
final class Clicks implements AutoCloseable {
    static final String TOPIC = "clicks";
    static final String GROUP = "demo";

    private static final List<String> PAGES = List.of("/", "/search", "/product", "/cart", "/checkout");
    private static final int MEAN_GAP_MILLIS = 10;

    private final Map<String, Object> clientConfig;
    private final Admin admin;
    private final Topics topics;
    private final Random random = new Random(1);
    private final SortedMap<LocalDateTime, Long> writtenPerMinute = new TreeMap<>();
    private Instant clock = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(1, ChronoUnit.HOURS);
    private int partitions = 2;
    private long nextId;

    Clicks(String bootstrapServers) {
        clientConfig = Map.of("bootstrap.servers", bootstrapServers);
        admin = Admin.create(clientConfig);
        topics = new Topics(admin);
        topics.create(new NewTopic(TOPIC, partitions, (short) 1));
    }

    /** Writes the clicks of the next so many simulated seconds, and returns their number. */
    long write(int seconds) throws ExecutionException, InterruptedException {
        List<Future<?>> sent = new ArrayList<>();
        Instant end = clock.plusSeconds(seconds);
        try (KafkaProducer<String, String> producer =
                new KafkaProducer<>(clientConfig, new StringSerializer(), new StringSerializer())) {
            for (; clock.isBefore(end); clock = clock.plusMillis(random.nextInt(2 * MEAN_GAP_MILLIS + 1))) {
                String json = "{\"id\":" + nextId++ + ",\"page\":\"" + PAGES.get(random.nextInt(PAGES.size())) + "\"}";
                sent.add(producer.send(
                        new ProducerRecord<>(TOPIC, random.nextInt(partitions), clock.toEpochMilli(), null, json)));
                writtenPerMinute.merge(
                        LocalDateTime.ofInstant(clock, ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES), 1L, Long::sum);
            }
        }
        for (Future<?> click : sent) {
            click.get();
        }
        return sent.size();
    }

    /** Adds a partition and returns its number. */
    int addPartition() {
        topics.grow(TOPIC, ++partitions);
        return partitions - 1;
    }

    /** Whether a completed checkpoint holds every partition, each read to its end. The source's commits tell. */
    boolean areCheckpointed() {
        return topics.committedOffsets(GROUP).equals(topics.endOffsets(TOPIC));
    }

    /** By the start of the minute, in UTC. */
    SortedMap<LocalDateTime, Long> writtenPerMinute() {
        return Collections.unmodifiableSortedMap(writtenPerMinute);
    }

    @Override
    public void close() {
        admin.close();
    }
}
