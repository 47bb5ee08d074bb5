package io.kafkasrc.e2e.install;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The jobs that {@link MatrixTest} runs in a JVM of each combination. They write what they read to files, for the test
 * to judge. Only what every supported Flink and kafka-clients has may be used here.
 */
public final class CompactSuite {
    static final int RECORDS_PER_RUN = 20;
    static final String NO_WRITING = "no writing";

    private static final BlockingQueue<String> SEEN = new LinkedBlockingQueue<>();
    private static final CountDownLatch WATERMARK = new CountDownLatch(1);
    private static final CountDownLatch CHECKPOINT = new CountDownLatch(1);

    private final Path directory;
    private final String servers;
    private final String name;

    private CompactSuite(Path directory, String servers, String name) {
        this.directory = directory;
        this.servers = servers;
        this.name = name;
    }

    /** Takes a directory, the bootstrap servers, the name of this run's topics and group, and the guarantee to write with. */
    public static void main(String[] args) {
        try {
            new CompactSuite(Path.of(args[0]), args[1], args[2]).run(args[3]);
            System.exit(0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private void run(String guarantee) throws Exception {
        Files.writeString(directory.resolve("flink"), EnvironmentInformation.getVersion());
        Files.write(directory.resolve("bounded"), boundedRead());
        Files.write(directory.resolve("restored"), stopAndRestore());
        query(guarantee);
    }

    private List<String> boundedRead() throws Exception {
        KafkaSource<String> source = source().setTopicPattern(Pattern.compile("log-.*"))
                .setGroupId(name)
                .setProperty("enable.auto.commit", "true")
                .setBounded(OffsetsInitializer.latest())
                .build();
        return StreamExecutionEnvironment.createLocalEnvironment(2)
                .fromSource(source, WatermarkStrategy.noWatermarks(), "logs")
                .executeAndCollect(100_000);
    }

    /** The topic's last partition stays empty, and no periodic checkpoint is due: both need Flink's internals. */
    private List<String> stopAndRestore() throws Exception {
        List<String> seen = new ArrayList<>();
        produce(0);
        JobClient first = start(2, Map.of());
        take(seen);
        require(WATERMARK.await(1, TimeUnit.MINUTES), "a watermark past the idle partition");
        require(CHECKPOINT.await(1, TimeUnit.MINUTES), "a checkpoint that the source asked for");
        String savepoint = stop(first);

        produce(RECORDS_PER_RUN);
        JobClient second = start(3, Map.of("execution.state-recovery.path", savepoint));
        take(seen);
        stop(second);
        SEEN.drainTo(seen);
        return seen;
    }

    private JobClient start(int parallelism, Map<String, String> config) throws Exception {
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(parallelism, Configuration.fromMap(config));
        env.enableCheckpointing(Duration.ofDays(1).toMillis());
        KafkaSource<String> source = source().setTopics(name)
                .setPartitionIdleTimeout(Duration.ofMillis(100))
                .setCheckpointTriggerCount(RECORDS_PER_RUN / 2)
                .build();
        env.fromSource(source, WatermarkStrategy.forMonotonousTimestamps(), "numbers")
                .uid("numbers")
                .keyBy(String::length)
                .process(new Observer())
                .sinkTo(new DiscardingSink<>());
        return env.executeAsync();
    }

    private String stop(JobClient job) throws Exception {
        return job.stopWithSavepoint(false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
    }

    private void produce(int first) {
        Map<String, Object> config = Map.of("bootstrap.servers", servers);
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            for (int n = first; n < first + RECORDS_PER_RUN; n++) {
                producer.send(new ProducerRecord<>(name, n % 2, 1_000L + n, null, String.valueOf(n)));
            }
        }
    }

    private void query(String guarantee) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "parallelism.default",
                "1",
                "execution.checkpointing.interval",
                "1 s",
                "restart-strategy.type",
                "none")));
        tables.executeSql("""
                CREATE TABLE events (
                  n BIGINT, tags ARRAY<STRING>, pos BIGINT METADATA FROM 'offset' VIRTUAL,
                  ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts
                ) WITH ('connector' = 'kafkasrc', 'format' = 'json',
                  'scan.startup.mode' = 'timestamp', 'scan.startup.timestamp-millis' = '1700000000001',
                """ + options("json"));
        tables.executeSql("CREATE TABLE numbers (n BIGINT NOT NULL) WITH ('connector' = 'kafkasrc', 'format' = 'avro',"
                + options("avro"));
        Files.write(
                directory.resolve("sql"),
                rows(tables, "SELECT n, tags[1] FROM events WHERE pos < 3 UNION ALL SELECT n, 'avro' FROM numbers"));
        if (!guarantee.equals(NO_WRITING)) {
            tables.executeSql("CREATE TABLE written (n BIGINT) WITH ('connector' = 'kafkasrc', 'format' = 'json',"
                    + " 'sink.delivery-guarantee' = '" + guarantee + "', 'properties.transaction.timeout.ms' = '60000',"
                    + " 'sink.transactional-id-prefix' = '" + name + "',"
                    + options(name + "-written"));
            tables.executeSql("INSERT INTO written SELECT n FROM numbers").await();
            Files.write(directory.resolve("written"), rows(tables, "SELECT n, 'written' FROM written"));
        }
    }

    private static List<String> rows(TableEnvironment tables, String query) {
        List<String> rows = new ArrayList<>();
        tables.executeSql(query).collect().forEachRemaining(row -> rows.add(row.getField(0) + " " + row.getField(1)));
        return rows;
    }

    private String options(String topic) {
        return " 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'scan.bounded.mode' = 'latest-offset')"
                .formatted(topic, servers);
    }

    private KafkaSourceBuilder<String> source() {
        return KafkaSource.<String>builder()
                .setBootstrapServers(servers)
                .setProperty("default.api.timeout.ms", "60000") // for a starved machine
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    private static void take(List<String> seen) throws InterruptedException {
        for (int i = 0; i < RECORDS_PER_RUN; i++) {
            String value = SEEN.poll(1, TimeUnit.MINUTES);
            require(value != null, "a record after " + seen);
            seen.add(value);
        }
    }

    private static void require(boolean came, String what) {
        if (!came) {
            throw new IllegalStateException("Waited in vain for " + what + ".");
        }
    }

    private static final class Observer extends KeyedProcessFunction<Integer, String, String>
            implements CheckpointListener {
        @Override
        public void processElement(String value, Context context, Collector<String> out) {
            context.timerService().registerEventTimeTimer(0);
            SEEN.add(value);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<String> out) {
            WATERMARK.countDown();
        }

        @Override
        public void notifyCheckpointComplete(long id) {
            CHECKPOINT.countDown();
        }
    }
}
