package io.kafkasrc.benchmark.workload;

import static io.kafkasrc.benchmark.workload.Target.faster;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.data.Payload;
import io.kafkasrc.benchmark.data.Payloads;
import io.kafkasrc.benchmark.data.Shapes;
import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.job.Reader;
import io.kafkasrc.benchmark.job.Readers;
import io.kafkasrc.benchmark.job.StreamJob;
import io.kafkasrc.benchmark.trial.Figure;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;

/** Throughput of DataStream jobs. Each dataset stays under 2 GB. */
final class StreamWorkloads {
    static final Payload TEXT = Payloads.strings(100);
    static final Dataset STRINGS = Dataset.of(TEXT, 16_000_000);
    static final StreamJob<String> STRING_JOB = StreamJob.of(Readers.strings());

    private static final Target VARIANT = faster(1.2, 2);
    private static final int KEYS = 1_000;

    private StreamWorkloads() {}

    static List<Workload> headline() {
        return List.of(
                strings("strings", "DataStream, 100-byte strings, 8 partitions", STRINGS)
                        .expecting(faster(2.5, 4), Target.better(Figure.CPU_PER_RECORD, 2)),
                strings("lz4", "the same, lz4", STRINGS.compressed("lz4")).expecting(faster(2.2, 3.5)),
                strings("partitions-1000", "the same, 1,000 partitions", STRINGS.partitions(1_000))
                        .expecting(faster(2.5, 5)),
                strings(
                                "single-records",
                                "the same, one record a batch",
                                Dataset.of(TEXT, 11_000_000).oneRecordPerBatch())
                        .expecting(faster(1.5, 3)));
    }

    static List<Workload> variants() {
        return List.of(
                        strings("zstd", "strings, zstd", STRINGS.compressed("zstd")),
                        strings("snappy", "strings, snappy", STRINGS.compressed("snappy")),
                        strings("gzip", "strings, gzip", STRINGS.compressed("gzip")),
                        strings("tls", "strings over TLS", STRINGS).via(Route.TLS),
                        strings("transactions", "strings in transactions, a tenth aborted", STRINGS.inTransactions()),
                        strings("values-10k", "10 KB strings", Dataset.of(Payloads.strings(10_000), 190_000)),
                        strings(
                                "headers",
                                "strings with three headers",
                                Dataset.of(Payloads.stringsWithHeaders(), 10_500_000)),
                        Workload.of("parallel-2", "strings at parallelism 2", STRINGS, STRING_JOB.parallel(2)))
                .stream()
                .map(workload -> workload.expecting(VARIANT))
                .toList();
    }

    static List<Workload> interfaces() {
        Dataset keyed = Dataset.of(Payloads.keyedStrings(), 16_000_000);
        return List.of(
                reading("record-decoder", "a RecordDecoder", STRINGS, Readers.recordDecoder()),
                reading("flink-schema", "a DeserializationSchema", STRINGS, Readers.flinkSchema()),
                reading("legacy-schema", "a KafkaDeserializationSchema", STRINGS, Readers.legacySchema()),
                reading("rewritten", "a value.deserializer of bytes", STRINGS, Readers.rewritten()),
                reading("kafka-deserializer", "Kafka's StringDeserializer", STRINGS, Readers.kafkaDeserializer()),
                reading(
                        "consumer-record",
                        "a KafkaRecordDeserializationSchema",
                        STRINGS,
                        Readers.records(Types.STRING, record -> new String(record.value(), UTF_8))),
                reading("entries", "KafkaSources.kafka, keys and values", keyed, Readers.entries()),
                reading("projection", "KafkaSources.kafka with a projection", keyed, Readers.projection()),
                Workload.of(
                        "json-objects",
                        "JSON of 16 fields into Java records",
                        Dataset.of(Payloads.json(Shapes.CAMEL_CASE_EVENTS, 442), 4_000_000),
                        StreamJob.of(Readers.events())),
                Workload.of("watermarks", "strings with watermarks", STRINGS, STRING_JOB.withWatermarks()),
                Workload.of("keyed-count", "strings, then a running count per key", STRINGS, keyedCount()));
    }

    static List<Workload> shapes() {
        return List.of(
                strings("values-1m", "1 MB strings", Dataset.of(Payloads.strings(1_000_000), 1_900)),
                strings("skewed", "strings, 90% in one partition", STRINGS.weighted(List.of(63, 1, 1, 1, 1, 1, 1, 1))),
                strings("three-brokers", "strings on three brokers", STRINGS).via(Route.THREE_BROKERS),
                strings("round-trip-20ms", "strings over a round trip of 20 ms", STRINGS)
                        .via(Route.DISTANT));
    }

    private static Job keyedCount() {
        return STRING_JOB.then(values -> values.map(
                        value -> Tuple2.of(Math.floorMod(value.charAt(17) * 31 + value.charAt(59), KEYS), 1L),
                        Types.<Tuple2<Integer, Long>>TUPLE(Types.INT, Types.LONG))
                .keyBy(count -> count.f0, Types.INT)
                .reduce((sum, one) -> Tuple2.of(sum.f0, sum.f1 + one.f1)));
    }

    private static Workload strings(String name, String description, Dataset dataset) {
        return Workload.of(name, description, dataset, STRING_JOB);
    }

    private static Workload reading(String name, String description, Dataset dataset, Reader<?> reader) {
        return Workload.of(name, "strings through " + description, dataset, StreamJob.of(reader));
    }
}
