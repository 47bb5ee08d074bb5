package io.kafkasrc.e2e.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.broker.Patience;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Compares what a job has received with what {@code KafkaConsumer} reads, by a count and an order-sensitive hash for
 * each partition. It is chained to the source, so that one reader can fail while the others run on.
 */
final class Tally {
    static final RecordDecoder<String> DECODER = new Decoder();

    /** Each subtask's figures, by tally and subtask. */
    private static final Map<UUID, Map<Integer, Figures>> FIGURES = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();

    private record Digest(long count, long hash) {
        Digest longer(Digest other) {
            return other.count > count ? other : this;
        }
    }

    /** The total also shows a partition that two readers read at once, each in the right order. */
    private static final class Figures {
        final Map<String, Digest> byPartition = new ConcurrentHashMap<>();
        volatile long total;

        void add(String line) {
            String partition = line.substring(0, line.indexOf(' '));
            Digest before = byPartition.getOrDefault(partition, new Digest(0, 0));
            byPartition.put(partition, new Digest(before.count() + 1, 1_000_003 * before.hash() + line.hashCode()));
            total++;
        }

        void merge(Map<String, Digest> digests) {
            digests.forEach((partition, digest) -> byPartition.merge(partition, digest, Digest::longer));
        }
    }

    /** Adds the tally to a job, in place of any earlier job. */
    DataStream<String> count(DataStream<String> lines) {
        FIGURES.put(id, new ConcurrentHashMap<>());
        return lines.flatMap(new Counter(id)).uid("tally");
    }

    /** Waits until the job has as many records as the topics, checks that they are the same, and returns the number. */
    long awaitSameAsConsumer(RunningJob job, TestKafka kafka, List<String> topics) {
        Figures expected = consume(kafka, topics);
        assertThat(expected.total).isPositive();
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        job.await("every record", () -> received().total >= expected.total || System.nanoTime() > deadline);
        job.awaitCheckpoint();
        assertThat(received().byPartition).isEqualTo(expected.byPartition);
        assertThat(received().total).isEqualTo(expected.total);
        return expected.total;
    }

    private Figures received() {
        Figures all = new Figures();
        for (Figures ofSubtask : FIGURES.get(id).values()) {
            all.merge(ofSubtask.byPartition);
            all.total += ofSubtask.total;
        }
        return all;
    }

    private static Figures consume(TestKafka kafka, List<String> topics) {
        Map<TopicPartition, Long> ends = new HashMap<>();
        topics.forEach(topic -> ends.putAll(kafka.endOffsets(topic)));
        Figures figures = new Figures();
        try (KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of("isolation.level", "read_committed"))) {
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            Patience.await("the end of " + topics, () -> {
                for (var records = consumer.poll(Duration.ofMillis(200));
                        !records.isEmpty();
                        records = consumer.poll(Duration.ofMillis(200))) {
                    records.forEach(record ->
                            figures.add(line(record.topic(), record.partition(), record.offset(), record.value())));
                }
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        }
        return figures;
    }

    private static String line(String topic, int partition, long offset, byte[] value) {
        return topic + "-" + partition + " " + offset + " " + new String(value, UTF_8);
    }

    private static final class Decoder implements RecordDecoder<String> {
        @Override
        public void decode(RecordView record, Collector<String> out) {
            out.collect(line(
                    record.topic(),
                    record.partition(),
                    record.offset(),
                    record.value().toByteArray()));
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }

    /** Every subtask restores all digests, since any partition may come to it. */
    private static final class Counter extends RichFlatMapFunction<String, String> implements CheckpointedFunction {
        private final UUID id;
        private transient ListState<String> digests;
        private transient ListState<Long> totals;
        private transient Figures figures;

        Counter(UUID id) {
            this.id = id;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            digests = context.getOperatorStateStore()
                    .getUnionListState(new ListStateDescriptor<>("digests", Types.STRING));
            totals = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("totals", Types.LONG));
            figures = new Figures();
            for (String digest : digests.get()) {
                String[] fields = digest.split(" ");
                figures.merge(Map.of(fields[0], new Digest(Long.parseLong(fields[1]), Long.parseLong(fields[2]))));
            }
            totals.get().forEach(total -> figures.total += total);
            FIGURES.get(id).put(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), figures);
        }

        @Override
        public void flatMap(String line, Collector<String> out) {
            figures.add(line);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            digests.update(figures.byPartition.entrySet().stream()
                    .map(entry -> entry.getKey() + " " + entry.getValue().count() + " "
                            + entry.getValue().hash())
                    .toList());
            totals.update(List.of(figures.total));
        }
    }
}
