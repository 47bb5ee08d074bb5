package io.kafkasrc.cli.demo;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/** Counts the records that a user's topic holds now, per hour. It writes nothing to the cluster. */
final class OwnTopicDemo {
    private static final int WINDOWS_SHOWN = 24;
    private static final Map<String, String> SETTINGS =
            Map.of("execution.runtime-mode", "batch", "restart-strategy.type", "none", "table.local-time-zone", "UTC");

    private final PrintWriter out;

    OwnTopicDemo(PrintWriter out) {
        this.out = out;
    }

    /** Returns whether no record was counted twice. */
    boolean run(Map<String, String> clusterOptions, String topic, int limit) throws Exception {
        String query = """
                WITH sample AS (
                  SELECT part, CAST(part AS STRING) || '@' || CAST(pos AS STRING) AS place, written_at
                  FROM records LIMIT %d)
                SELECT window_start, COUNT(DISTINCT part), COUNT(*), COUNT(DISTINCT place)
                FROM TABLE(TUMBLE(TABLE sample, DESCRIPTOR(written_at), INTERVAL '1' HOUR))
                GROUP BY window_start, window_end""".formatted(limit);
        out.printf("Counting the records of %s per hour. Nothing is written or committed.%n%n", topic);
        out.println((query + ";").indent(3));
        try (LocalFlink flink = new LocalFlink()) {
            TableEnvironment tables = flink.tables(SETTINGS);
            tables.createTemporaryTable("records", table(clusterOptions, topic));
            List<Window> windows = Window.allOf(tables.executeSql(query));
            print(windows);
            boolean once = Window.noneCountedTwice(windows);
            long total = Window.total(windows);
            out.printf(
                    "%,d records read, %s%n", total, once ? "each counted once." : "FAILED: some were counted twice.");
            if (total == limit) {
                out.println("That is the limit; raise --limit to read more.");
            }
            return once;
        }
    }

    private static TableDescriptor table(Map<String, String> clusterOptions, String topic) {
        TableDescriptor.Builder table = TableDescriptor.forConnector("kafkasrc")
                .schema(Schema.newBuilder()
                        .column("payload", "BYTES")
                        .columnByMetadata("part", "INT", "partition", true)
                        .columnByMetadata("pos", "BIGINT", "offset", true)
                        .columnByMetadata("written_at", "TIMESTAMP_LTZ(3)", "timestamp", true)
                        .build())
                .format("raw");
        clusterOptions.forEach(table::option);
        // The user's properties may well name the group of a live consumer, whose offsets must not move.
        return table.option("properties.enable.auto.commit", "false")
                .option("properties.commit.offsets.on.checkpoint", "false")
                .option("topic", topic)
                .option("scan.startup.mode", "earliest-offset")
                .option("scan.bounded.mode", "latest-offset")
                .build();
    }

    private void print(List<Window> windows) {
        if (windows.isEmpty()) {
            return;
        }
        int hidden = Math.max(0, windows.size() - WINDOWS_SHOWN);
        out.printf("   %-16s  %10s  %11s  %16s%n", "hour (UTC)", "partitions", "counted", "distinct offsets");
        if (hidden > 0) {
            out.printf("   (%,d earlier hours)%n", hidden);
        }
        for (Window window : windows.subList(hidden, windows.size())) {
            out.printf(
                    "   %1$tF %1$tR  %2$10d  %3$,11d  %4$,16d%n",
                    window.start(), window.partitions(), window.counted(), window.distinct());
        }
        out.println();
    }
}
