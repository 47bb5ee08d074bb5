package io.kafkasrc.e2e.eventtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Jdk;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.e2e.TestKafka;
import io.kafkasrc.fetch.BrokerFetcher;
import io.kafkasrc.fetch.Delivery;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.fetch.Fetcher;
import io.kafkasrc.fetch.Slice;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.util.clock.SystemClock;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BufferMemoryTest {
    private static final int MB = 1 << 20;

    private final List<Slice> held = new ArrayList<>();

    private static void write(
            TestKafka kafka, String topic, int partitions, int each, int bytes, Map<String, ?> config) {
        byte[] value = new byte[bytes];
        kafka.produce(
                IntStream.range(0, partitions * each)
                        .mapToObj(i -> new ProducerRecord<byte[], byte[]>(topic, i % partitions, null, value))
                        .toList(),
                config);
    }

    private static Fetcher fetchInOneMegabyte(TestKafka kafka, String topic, int partitions) {
        ClientProperties client = new ClientProperties(Map.of("bootstrap.servers", kafka.bootstrapServers()), null);
        Fetcher fetcher = new BrokerFetcher(client, "test", MB, SystemClock.getInstance());
        fetcher.open(IntStream.range(0, partitions)
                .mapToObj(partition -> new Feed(new TopicPartition(topic, partition), null, 0, null, Long.MAX_VALUE))
                .toList());
        return fetcher;
    }

    private void hold(Fetcher fetcher) {
        for (Delivery delivery = fetcher.poll(); delivery != null; delivery = fetcher.poll()) {
            held.add((Slice) delivery);
        }
    }

    /** Takes all that comes for a while without releasing it, as behind a blocked sink. */
    private void holdWithin(Fetcher fetcher, long mostBytes) {
        await().during(Duration.ofSeconds(1)).atMost(Duration.ofSeconds(30)).until(() -> {
            hold(fetcher);
            assertThat(fetcher.stats().bufferedBytes()).isLessThanOrEqualTo(mostBytes);
            return !held.isEmpty();
        });
    }

    /** Reads on, and checks that each partition arrives whole and in order. */
    private void drain(Fetcher fetcher, int partitions, long each) {
        Map<Feed, Long> positions = new HashMap<>();
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    hold(fetcher);
                    for (Slice slice : held) {
                        assertThat(slice.run().fromOffset()).isEqualTo(positions.getOrDefault(slice.feed(), 0L));
                        positions.put(slice.feed(), slice.run().nextOffset());
                        slice.release();
                    }
                    held.clear();
                    return positions.values().stream()
                                    .filter(next -> next == each)
                                    .count()
                            == partitions;
                });
    }

    private static long directMemory() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
    }

    @Test
    void compressibleRecordsBehindASlowSinkFitASmallHeap(@TempDir Path directory) throws Exception {
        TestKafka kafka = TestKafka.shared();
        String topic = kafka.newTopic("compressible", 50);
        write(kafka, topic, 50, 20, 200_000, Map.of("compression.type", "lz4"));
        Path output = directory.resolve("output");
        Process job = new ProcessBuilder(
                        Jdk.program("java"),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:MarkSweepDeadRatio=0",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapJob.class.getName(),
                        kafka.bootstrapServers(),
                        topic)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(job.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(Files.readString(output)).contains("Read 1000 records");
            assertThat(job.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            job.destroyForcibly();
        }
    }

    @Test
    void tinyBatchesAreChargedForTheObjectsThatDescribeThem() {
        TestKafka kafka = TestKafka.shared();
        String topic = kafka.newTopic("tiny", 16);
        write(kafka, topic, 16, 400, 1, Map.of("compression.type", "snappy", "batch.size", "0"));
        try (Fetcher fetcher = fetchInOneMegabyte(kafka, topic, 16)) {
            holdWithin(fetcher, MB);
            assertThat(held.stream()
                            .mapToLong(slice -> slice.run().size() + 120)
                            .sum())
                    .isLessThan(MB);
            drain(fetcher, 16, 400);
        }
    }

    @Test
    void twoBrokersWithOversizedBatchesOverdrawByOneAndUseLittleDirectMemory() {
        try (EmbeddedKafka cluster = EmbeddedKafka.builder().brokers(2).start();
                TestKafka kafka = new TestKafka(cluster.bootstrapServers())) {
            List<Integer> ids = Topics.result(kafka.admin().describeCluster().nodes()).stream()
                    .map(Node::id)
                    .toList();
            kafka.createTopic(new NewTopic("large", Map.of(0, List.of(ids.get(0)), 1, List.of(ids.get(1))))
                    .configs(Map.of("max.message.bytes", Integer.toString(8 * MB))));
            write(kafka, "large", 2, 3, 6 * MB, Map.of("max.request.size", 8 * MB));
            long directBefore = directMemory();
            try (Fetcher fetcher = fetchInOneMegabyte(kafka, "large", 2)) {
                holdWithin(fetcher, 7 * MB);
                assertThat(fetcher.stats().unreachableBrokers()).isZero();
                drain(fetcher, 2, 3);
                assertThat(directMemory() - directBefore).isLessThan(2 * MB);

                cluster.broker(ids.get(0)).kill();
                await().until(() -> fetcher.stats().unreachableBrokers() == 1);
            }
        }
    }
}
