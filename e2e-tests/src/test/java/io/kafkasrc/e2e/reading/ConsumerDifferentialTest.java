package io.kafkasrc.e2e.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code KafkaConsumer} is the definition of what a log holds. {@code -Dkafkasrc.seeds=N} tries more logs. */
@Timeout(180)
class ConsumerDifferentialTest {
    private final TestKafka kafka = TestKafka.shared();

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("kafkasrc.seeds", 4));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void randomLogGivesTheSameRecordsAsKafkaConsumer(long seed) throws Exception {
        Random random = new Random(seed);
        try (RandomLog log = new RandomLog(kafka, random, seed % 2 == 1, seed % 4 >= 2)) {
            log.write(60);
            if (log.compacted) {
                log.endTransactions();
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(400))
                        .until(() -> {
                            log.write(1); // Only a write rolls a segment, and only a rolled one is cleaned.
                            log.endTransactions();
                            return hasLostItsFirstRecords(log);
                        });
                log.write(20);
            }
            log.leaveTransactionOpen();
            for (String isolation : List.of("read_committed", "read_uncommitted")) {
                Map<TopicPartition, Long> ends = ends(log, isolation);
                Map<TopicPartition, Long> starts = new HashMap<>();
                ends.keySet().forEach(partition -> starts.put(partition, 0L));
                compare(log, isolation, starts, ends, random);
                for (int round = 0; round < 2; round++) {
                    Map<TopicPartition, Long> stops = new HashMap<>();
                    ends.forEach((partition, end) -> {
                        starts.put(partition, random.nextLong(end / 2 + 1));
                        stops.put(partition, random.nextLong(end / 2, end + 1));
                    });
                    compare(log, isolation, starts, stops, random);
                }
            }
        }
    }

    private boolean hasLostItsFirstRecords(RandomLog log) {
        Map<TopicPartition, Long> starts = new HashMap<>();
        Map<TopicPartition, Long> stops = new HashMap<>();
        partitions(log).forEach(partition -> {
            starts.put(partition, 0L);
            stops.put(partition, 100L);
        });
        return oracle("read_uncommitted", starts, stops).values().stream()
                        .mapToInt(List::size)
                        .sum()
                < 200;
    }

    private void compare(
            RandomLog log,
            String isolation,
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> stops,
            Random random)
            throws Exception {
        KafkaSourceBuilder<String> source = KafkaSource.<String>builder()
                .setBootstrapServers(kafka.bootstrapServers())
                .setTopics(log.topic)
                .setProperty("isolation.level", isolation)
                .setStartingOffsets(OffsetsInitializer.offsets(starts))
                .setBounded(OffsetsInitializer.offsets(stops))
                .setBufferMemory(MemorySize.ofMebiBytes(random.nextBoolean() ? 1 : 32))
                .setDecoder(new Describing());
        if (random.nextBoolean()) {
            source.setProperty("max.partition.fetch.bytes", Integer.toString(1 << random.nextInt(8, 18)));
            source.setProperty("fetch.max.bytes", Integer.toString(1 << random.nextInt(10, 20)));
        }
        // The cleaner may run between two reads, so ours is compared only when the log was the same before and after.
        Map<String, List<String>> before;
        Map<String, List<String>> ours;
        Map<String, List<String>> after = oracle(isolation, starts, stops);
        do {
            before = after;
            ours = byPartition(Collected.all(TestFlink.env(1 + random.nextInt(2))
                    .fromSource(source.build(), WatermarkStrategy.noWatermarks(), "ours")));
            after = log.compacted ? oracle(isolation, starts, stops) : before;
        } while (!before.equals(after));
        assertThat(before).as("what the log holds").isNotEmpty();
        assertThat(ours.keySet()).isEqualTo(before.keySet());
        for (String partition : before.keySet()) {
            assertThat(ours.get(partition))
                    .as("%s from %s to %s", isolation, starts, stops)
                    .containsExactlyElementsOf(before.get(partition));
        }
    }

    private Map<TopicPartition, Long> ends(RandomLog log, String isolation) {
        try (Consumer<byte[], byte[]> consumer = kafka.consumer(Map.of("isolation.level", isolation))) {
            return consumer.endOffsets(partitions(log));
        }
    }

    private Map<String, List<String>> oracle(
            String isolation, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> stops) {
        List<String> records = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer =
                kafka.consumer(Map.of("isolation.level", isolation, "fetch.max.wait.ms", 10))) {
            consumer.assign(starts.keySet());
            starts.forEach(consumer::seek);
            while (stops.keySet().stream().anyMatch(partition -> consumer.position(partition) < stops.get(partition))) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
                    if (record.offset() < stops.get(new TopicPartition(record.topic(), record.partition()))) {
                        records.add(describe(record));
                    }
                }
            }
        }
        return byPartition(records);
    }

    private static List<TopicPartition> partitions(RandomLog log) {
        return IntStream.range(0, RandomLog.PARTITIONS)
                .mapToObj(number -> new TopicPartition(log.topic, number))
                .toList();
    }

    private static Map<String, List<String>> byPartition(List<String> records) {
        return records.stream().collect(Collectors.groupingBy(record -> record.substring(0, record.indexOf('@'))));
    }

    private static String describe(ConsumerRecord<byte[], byte[]> record) {
        return record.topic() + "-" + record.partition() + "@" + record.offset() + " " + record.timestampType() + " "
                + record.timestamp()
                + " " + record.leaderEpoch() + " " + record.serializedKeySize() + ":" + Arrays.hashCode(record.key())
                + " " + record.serializedValueSize() + ":" + Arrays.hashCode(record.value()) + " " + record.headers();
    }

    private static final class Describing implements RecordDecoder<String> {
        @Override
        public void decode(RecordView record, Collector<String> out) {
            out.collect(describe(record.toConsumerRecord()));
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
