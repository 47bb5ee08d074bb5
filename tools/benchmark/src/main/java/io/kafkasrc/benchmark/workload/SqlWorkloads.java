package io.kafkasrc.benchmark.workload;

import static io.kafkasrc.benchmark.workload.Target.faster;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.data.Payload;
import io.kafkasrc.benchmark.data.Payloads;
import io.kafkasrc.benchmark.data.Shape;
import io.kafkasrc.benchmark.data.Shapes;
import io.kafkasrc.benchmark.job.SqlJob;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.Timings;
import java.util.List;
import java.util.function.Function;

/** SQL jobs. */
final class SqlWorkloads {
    private static final long DATA_BYTES = 1_800_000_000;
    private static final int KEEP_ONE_IN = 1_000;
    private static final Target HALF_THE_CPU = Target.better(Figure.CPU_PER_RECORD, 2);
    private static final Target FAST_PATH = Target.atMost(Figure.STOCK_FORMAT, 1);
    private static final SqlJob EVENT_JSON = SqlJob.of(Shapes.EVENTS, "json");
    private static final Payload EVENTS = Payloads.eventJson();

    private SqlWorkloads() {}

    static List<Workload> headline() {
        return List.of(
                sql("json", "JSON of 16 fields and 450 bytes, all columns", EVENTS, EVENT_JSON)
                        .expecting(faster(3, 5), HALF_THE_CPU, FAST_PATH),
                sql(
                                "json-3-columns",
                                "the same, 3 columns, push-down on",
                                EVENTS,
                                EVENT_JSON.select("user_id, country, price"))
                        .expecting(faster(5, 8), HALF_THE_CPU, FAST_PATH),
                sql("avro", "Avro, the same fields", Payloads.eventAvro(), SqlJob.of(Shapes.EVENTS, "avro"))
                        .expecting(faster(2.8, 5), HALF_THE_CPU, FAST_PATH));
    }

    static List<Workload> variants() {
        return List.of(
                        json("json-nested", "nested JSON", Shapes.ORDERS, 425),
                        sql(
                                "json-irregular",
                                "shuffled, missing and unknown fields",
                                Payloads.irregularJson(),
                                EVENT_JSON),
                        json("json-unicode", "JSON with non-ASCII text", Shapes.FOREIGN_EVENTS, 450),
                        sql(
                                "debezium",
                                "Debezium JSON",
                                Payloads.debeziumJson(),
                                SqlJob.of(Shapes.EVENTS, "debezium-json")),
                        sql(
                                "avro-registry",
                                "registry Avro",
                                Payloads.eventRegistryAvro(),
                                SqlJob.of(Shapes.EVENTS, "avro-confluent")),
                        sql(
                                "upsert",
                                "upsert, JSON keys and values",
                                Payloads.upsertJson(),
                                EVENT_JSON.upsertBy("user_id")))
                .stream()
                .map(workload -> workload.expecting(faster(2, 4), HALF_THE_CPU, FAST_PATH))
                .toList();
    }

    static List<Workload> pushDown() {
        return List.of(
                filtered("where-offset", "offset", dataset -> {
                    long first = dataset.records(0) / 2;
                    return "pos >= " + first + " AND pos < " + (first + kept(dataset));
                }),
                // With producers' timestamps only a lower bound can prune, so this keeps the newest records.
                filtered("where-timestamp", "timestamp", dataset -> {
                    long skipped = dataset.records(0) - kept(dataset);
                    long first = Dataset.START_MILLIS + Dataset.SPAN.toMillis() * skipped / dataset.records(0);
                    // One millisecond earlier, for the rounding of the timestamps.
                    return "written_at >= TO_TIMESTAMP_LTZ(" + (first - 1) + ", 3)";
                }));
    }

    static List<Workload> shapes() {
        return List.of(
                        sql("json-metadata", "JSON with three metadata columns", EVENTS, EVENT_JSON.withMetadata()),
                        json("json-numbers", "JSON of decimals, doubles and times", Shapes.TRADES, 220),
                        json("json-long-strings", "JSON with 4 KB of text", Shapes.ARTICLES, 4_100),
                        sql(
                                "json-wide-sparse",
                                "JSON with 20 of 200 columns present",
                                Payloads.sparseJson(),
                                SqlJob.of(Shapes.WIDE, "json")),
                        sql("csv", "CSV of 16 fields", Payloads.eventCsv(), SqlJob.of(Shapes.EVENTS, "csv")))
                .stream()
                .map(workload -> workload.expecting(Target.noWorse(Figure.THROUGHPUT), HALF_THE_CPU, FAST_PATH))
                .toList();
    }

    static Workload stockFormat() {
        return sql(
                "stock-format",
                "the same CSV, with the fast decoders off",
                Payloads.eventCsv(),
                SqlJob.of(Shapes.EVENTS, "csv").withStockFormat());
    }

    /** How many records of each partition a filter keeps. */
    private static long kept(Dataset dataset) {
        return Math.max(1, dataset.records(0) / KEEP_ONE_IN);
    }

    private static Workload filtered(String name, String column, Function<Dataset, String> condition) {
        return Workload.of(
                        name,
                        "SQL, bounded, WHERE on " + column + " keeps 0.1% of 20 M records",
                        Dataset.of(Payloads.json(Shapes.READINGS, 48), 20_000_000)
                                .compressed("lz4"),
                        SqlJob.of(Shapes.READINGS, "json").where(condition))
                .measuring(Timings::bounded, new Target(Figure.DURATION, 20, 100, Double.NaN));
    }

    private static Workload json(String name, String description, Shape shape, int bytes) {
        return sql(name, description, Payloads.json(shape, bytes), SqlJob.of(shape, "json"));
    }

    private static Workload sql(String name, String description, Payload payload, SqlJob job) {
        return Workload.of(name, "SQL, " + description, Dataset.of(payload, DATA_BYTES / payload.bytes()), job);
    }
}
