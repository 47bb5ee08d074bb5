package io.kafkasrc.e2e.eventtime;

import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A job that reads into one operator, which notes each record and can be slowed down or blocked. */
final class WatchedJob {
    static final long START = 1_700_000_000_000L;

    /** The name of the source operator. */
    static final String SOURCE = "ours";

    private static final Map<String, WatchedJob> JOBS = new ConcurrentHashMap<>();

    /** A record as it arrived, with the watermark that had gone before it. */
    record Arrival(int partition, long timestamp, long watermark, long nanos) {
        boolean isLate() {
            return timestamp <= watermark;
        }
    }

    final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();

    /** How many records had arrived at each checkpoint. */
    final Queue<Integer> checkpoints = new ConcurrentLinkedQueue<>();

    JobClient client;

    private final String id = TestKafka.uniqueName("job");
    private volatile CountDownLatch gate = new CountDownLatch(0);
    private Duration delay = Duration.ZERO;

    /** A source whose values are the partitions of its records. It finds an empty value undecodable. */
    static KafkaSourceBuilder<Integer> source(String topic) {
        return KafkaSource.<Integer>builder()
                .setBootstrapServers(TestKafka.shared().bootstrapServers())
                .setProperty("fetch.max.wait.ms", "50")
                .setTopics(topic)
                .setDecoder(new Partitions());
    }

    /** Writes values of {@code bytes} each, at the given milliseconds after {@link #START}. */
    static void write(String topic, int partition, int count, int bytes, IntToLongFunction millis) {
        byte[] value = new byte[bytes];
        TestKafka.shared()
                .produce(IntStream.range(0, count)
                        .mapToObj(i -> new ProducerRecord<byte[], byte[]>(
                                topic, partition, START + millis.applyAsLong(i), null, value))
                        .toList());
    }

    static void write(String topic, int partition, long... millis) {
        write(topic, partition, millis.length, 1, i -> millis[i]);
    }

    WatchedJob slowedBy(Duration eachRecord) {
        delay = eachRecord;
        return this;
    }

    WatchedJob block() {
        gate = new CountDownLatch(1);
        return this;
    }

    void unblock() {
        gate.countDown();
    }

    WatchedJob start(int parallelism, KafkaSourceBuilder<Integer> source, WatermarkStrategy<Integer> strategy)
            throws Exception {
        return start(TestFlink.env(parallelism), source, strategy);
    }

    WatchedJob start(
            StreamExecutionEnvironment env, KafkaSourceBuilder<Integer> source, WatermarkStrategy<Integer> strategy)
            throws Exception {
        return start(read(env, source, strategy));
    }

    static DataStream<Integer> read(
            StreamExecutionEnvironment env, KafkaSourceBuilder<Integer> source, WatermarkStrategy<Integer> strategy) {
        env.getConfig().setAutoWatermarkInterval(20);
        env.setBufferTimeout(5);
        return env.fromSource(source.build(), strategy, SOURCE).uid(SOURCE);
    }

    WatchedJob start(DataStream<Integer> values) throws Exception {
        JOBS.put(id, this);
        values.process(new Watcher(id))
                .name("watcher")
                .uid("watcher")
                .setParallelism(1)
                .sinkTo(new DiscardingSink<>())
                .setParallelism(1);
        client = values.getExecutionEnvironment().executeAsync();
        return this;
    }

    long count(int partition) {
        return arrivals.stream()
                .filter(arrival -> arrival.partition == partition)
                .count();
    }

    /** The values of the counters and gauges whose identifier ends in {@code name}, a regular expression. */
    List<Object> values(String name) {
        return TestFlink.metrics().findMetrics(client.getJobID(), "[. ]" + name + "$").values().stream()
                .<Object>map(metric ->
                        metric instanceof Counter counter ? counter.getCount() : ((Gauge<?>) metric).getValue())
                .toList();
    }

    /** The sum of a metric of the source over its readers, or null while none has it. */
    Long metric(String name) {
        return values(SOURCE + "\\.\\d+\\.(.*\\.)?" + name).stream()
                .map(value -> ((Number) value).longValue())
                .reduce(Long::sum)
                .orElse(null);
    }

    void awaitMetric(String name, long expected) {
        awaitValue(name, () -> metric(name), expected);
    }

    void awaitCount(int expected) {
        awaitValue("records", arrivals::size, expected);
    }

    /** Waits for the watermark that follows a record at {@code millis}. */
    void awaitEventTime(long millis) {
        awaitValue("watermark", this::watermarks, List.of(START + millis - 1));
    }

    List<Object> watermarks() {
        return values("watcher\\.0\\.currentInputWatermark");
    }

    /** Waits, but fails at once with the job's own failure. */
    <T> void awaitValue(String what, Callable<T> actual, T expected) {
        await(what)
                .pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofSeconds(20))
                .failFast(() -> {
                    if (client.getJobStatus().join().isTerminalState()) {
                        client.getJobExecutionResult().join();
                    }
                })
                .until(actual, expected::equals);
    }

    private static final class Watcher extends ProcessFunction<Integer, Integer> implements CheckpointedFunction {
        private final String id;

        Watcher(String id) {
            this.id = id;
        }

        @Override
        public void processElement(Integer partition, Context context, Collector<Integer> out) throws Exception {
            WatchedJob job = JOBS.get(id);
            job.gate.await();
            LockSupport.parkNanos(job.delay.toNanos());
            job.arrivals.add(new Arrival(
                    partition, context.timestamp(), context.timerService().currentWatermark(), System.nanoTime()));
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {
            JOBS.get(id).checkpoints.add(JOBS.get(id).arrivals.size());
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}
    }

    private static final class Partitions implements RecordDecoder<Integer> {
        @Override
        public void decode(RecordView record, Collector<Integer> out) {
            if (record.value().length() == 0) {
                throw new IllegalArgumentException("empty");
            }
            out.collect(record.partition());
        }

        @Override
        public TypeInformation<Integer> getProducedType() {
            return Types.INT;
        }
    }
}
