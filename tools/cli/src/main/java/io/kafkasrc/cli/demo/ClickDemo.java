package io.kafkasrc.cli.demo;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Patience;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.util.FileUtils;

/** Counts clicks per minute while a partition is added and the tasks fail, then compares with what was written. */
final class ClickDemo {
    private static final String QUERY = """
            SELECT window_start, COUNT(DISTINCT part), COUNT(*), COUNT(DISTINCT id)
            FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(clicked_at), INTERVAL '1' MINUTE))
            GROUP BY window_start, window_end""";
    private static final Map<String, String> SETTINGS = Map.of(
            "execution.checkpointing.interval", "1 s",
            "restart-strategy.type", "fixed-delay",
            "restart-strategy.fixed-delay.attempts", "3",
            "table.local-time-zone", "UTC");

    private final PrintWriter out;

    ClickDemo(PrintWriter out) {
        this.out = out;
    }

    /** Returns whether every click was counted once. */
    boolean run() throws Exception {
        out.println("1. Starting a Kafka broker and a Flink cluster on this machine.");
        CompletableFuture<EmbeddedKafka> starting = CompletableFuture.supplyAsync(EmbeddedKafka.builder()::start);
        try (LocalFlink flink = new LocalFlink();
                EmbeddedKafka kafka = starting.join();
                Clicks clicks = new Clicks(kafka.bootstrapServers())) {
            TableResult query = startQuery(flink, kafka);
            CompletableFuture<List<Window>> windows = CompletableFuture.supplyAsync(() -> Window.allOf(query));
            JobID job = query.getJobClient().orElseThrow().getJobID();
            disturb(flink, job, clicks);
            drain(flink, job);
            out.println();
            return Window.report(windows.join(), clicks.writtenPerMinute(), out);
        }
    }

    private TableResult startQuery(LocalFlink flink, EmbeddedKafka kafka) {
        String table = """
                CREATE TABLE clicks (
                  id         BIGINT,
                  page       STRING,
                  part       INT METADATA FROM 'partition' VIRTUAL,
                  clicked_at TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
                  WATERMARK FOR clicked_at AS clicked_at - INTERVAL '1' SECOND
                ) WITH (
                  'connector' = 'kafkasrc',
                  'topic' = '%s',
                  'properties.bootstrap.servers' = '%s',
                  'properties.group.id' = '%s',
                  'scan.startup.mode' = 'earliest-offset',
                  'scan.topic-partition-discovery.interval' = '1 s',
                  'format' = 'json'
                )""".formatted(Clicks.TOPIC, kafka.bootstrapServers(), Clicks.GROUP);
        out.printf("2. Counting clicks per minute, with a checkpoint every second:%n%n");
        out.println((table + ";\n\n" + QUERY + ";").indent(5).replaceAll("(?m) +$", ""));
        TableEnvironment tables = flink.tables(SETTINGS);
        tables.executeSql(table);
        return tables.executeSql(QUERY);
    }

    private void disturb(LocalFlink flink, JobID job, Clicks clicks) throws Exception {
        out.printf("3. Wrote %,d clicks to two partitions.%n", clicks.write(120));
        awaitCheckpoint(flink, job, clicks);

        int added = clicks.addPartition();
        awaitCheckpoint(flink, job, clicks);
        out.printf("4. Added partition %d, and the running query took it on.%n", added);

        long more = clicks.write(90);
        awaitCheckpoint(flink, job, clicks);
        more += clicks.write(5);
        out.printf("5. Wrote %,d clicks to all three. Now failing the tasks, in the middle of a window.%n", more);
        flink.replaceTaskManager(job);

        out.printf("6. Flink restored the last checkpoint. Wrote %,d more clicks.%n", clicks.write(140));
        awaitCheckpoint(flink, job, clicks);
    }

    private void drain(LocalFlink flink, JobID job) throws Exception {
        out.println("7. Stopping the query, which closes the last window.");
        Path savepoints = Files.createTempDirectory("kafkasrc-demo-");
        try {
            flink.drain(job, savepoints.toUri().toString());
        } finally {
            FileUtils.deleteDirectory(savepoints.toFile());
        }
    }

    private static void awaitCheckpoint(LocalFlink flink, JobID job, Clicks clicks) {
        Patience.await("the query to read every click", () -> {
            flink.alive(job);
            return clicks.areCheckpointed();
        });
    }
}
