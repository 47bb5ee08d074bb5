package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.StatementSet;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the same DDL and queries on Apache's connector and on ours, with push-down and without. */
class SameRowsAsApacheTest {
    private static final TestKafka KAFKA = TestKafka.shared();
    private static final Path CHANGELOGS = Path.of("../../shared/data/changelogs");
    private static final String ALL = "SELECT * FROM $t";
    private static final String COLUMNS = "id INT, name STRING";
    private static final String METADATA = """
            ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', `offset` BIGINT METADATA VIRTUAL,
            topic STRING METADATA VIRTUAL, `partition` INT METADATA VIRTUAL, headers MAP<STRING, BYTES> METADATA,
            `leader-epoch` INT METADATA VIRTUAL, `timestamp-type` STRING METADATA VIRTUAL""";
    private static final String TYPES = """
            id INT, b BOOLEAN, t TINYINT, s SMALLINT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(5, 2), n DECIMAL(25, 4),
            v STRING, y BYTES, dt DATE, tm TIME, ts TIMESTAMP(3), a ARRAY<INT>, r ROW<x INT, z STRING>""";

    private static String prefix;
    /** Ids 0 to 11, in turn on partitions 0 to 2, a second apart. */
    private static String events;

    private static String others;

    private final List<Case> cases = new ArrayList<>();

    /** @param rows how many rows Apache's connector gives, which shows that the case tests what it is meant to */
    private record Case(String name, Ddl table, String query, int rows) {}

    @BeforeAll
    static void writeEvents() {
        prefix = TestKafka.uniqueName("same");
        Log log = new Log(prefix, 3);
        for (int id = 0; id < 12; id++) {
            log.add(id % 3, "{'id':" + (100 + id) + ",'tag':'t" + id + "'}", "{'name':'n" + id + "','id':" + id + "}");
            if (id % 2 == 0) {
                log.header("a", "first").header("b", null).header("a", "last" + id);
            }
        }
        events = log.write();
        others = KAFKA.newTopic(prefix, 1, Map.of("message.timestamp.type", "LogAppendTime"));
        KAFKA.produce(List.of(new ProducerRecord<>(others, null, Log.json("{'id':50,'name':'other'}"))));
    }

    @AfterAll
    static void cancelJobs() {
        TestFlink.cancelJobs();
    }

    @TestFactory
    List<DynamicTest> topicsAndPositions() throws Exception {
        Ddl table = Ddl.of(events, COLUMNS);
        String group = TestKafka.uniqueName("group");
        for (int partition = 0; partition < 3; partition++) {
            KAFKA.commit(group, events, partition, partition + 1);
        }
        Ddl grouped = table.with("properties.group.id=" + group + "|properties.commit.offsets.on.checkpoint=false");
        String at = "timestamp-millis=" + (Log.START + 4_500);
        String offsets = "specific-offsets=partition:0,offset:1;partition:1,offset:4;partition:2,offset:2";

        add("topic list", table.with("topic=" + events + ";" + others), 13);
        add("pattern", table.with("topic=|topic-pattern=" + prefix + "-.*"), 13);
        add("start at latest", table.with("scan.startup.mode=latest-offset"), 0);
        add("start at a time", table.with("scan.startup.mode=timestamp|scan.startup." + at), 7);
        add("start at offsets", table.with("scan.startup.mode=specific-offsets|scan.startup." + offsets), 5);
        add("start at the group", grouped.with("scan.startup.mode="), 6);
        add(
                "start of a new group",
                table.with("scan.startup.mode=group-offsets|properties.auto.offset.reset=earliest")
                        .with("properties.group.id=" + TestKafka.uniqueName("new")),
                12);
        add("stop at a time", table.with("scan.bounded.mode=timestamp|scan.bounded." + at), 5);
        add("stop at offsets", table.with("scan.bounded.mode=specific-offsets|scan.bounded." + offsets), 7);
        add("stop at the group", grouped.with("scan.bounded.mode=group-offsets"), 6);
        add(
                "parallelism, discovery, properties and sink options",
                table.with("scan.parallelism=3|scan.topic-partition-discovery.interval=10 s|sink.partitioner=fixed")
                        .with("properties.max.partition.fetch.bytes=100|properties.client.id.prefix=mine"),
                12);
        add(
                "hint",
                table,
                ALL + " /*+ OPTIONS('scan.startup.mode' = 'timestamp', 'scan.startup.timestamp-millis' = '"
                        + (Log.START + 9_000) + "') */",
                3);
        return compare();
    }

    @TestFactory
    List<DynamicTest> keysMetadataAndWatermarks() throws Exception {
        Ddl withMetadata = Ddl.of(events + ";" + others, METADATA + ", " + COLUMNS);
        add("every metadata column", withMetadata, 13);
        add("some of them", withMetadata, "SELECT `offset`, name, headers['a'] FROM $t WHERE `partition` > 0", 8);
        add("metadata with a cast", Ddl.of(events, "ts TIMESTAMP(3) METADATA FROM 'timestamp', id INT"), 12);

        Ddl keyed = Ddl.of(events, COLUMNS + ", tag STRING").with("key.format=json|key.fields=tag;id");
        add("key also in the value", keyed, 12);
        add("key apart from the value", keyed.with("value.fields-include=EXCEPT_KEY"), 12);
        Ddl prefixed = Ddl.of(events, "k_tag STRING, " + COLUMNS + ", k_id BIGINT, " + METADATA)
                .with("format=|value.format=json|key.format=json|key.fields=k_id;k_tag|key.fields-prefix=k_")
                .with("value.fields-include=EXCEPT_KEY|key.json.fail-on-missing-field=true");
        add("key prefix", prefixed, 12);
        add("key prefix, projected", prefixed, "SELECT ts, k_id, id, k_tag FROM $t", 12);
        String several = new Log(1)
                .add(0, "[{'k':1},{'k':2}]", "[{'id':1},{'id':2},{'id':3}]")
                .add(0, "[]", "{'id':4}")
                .add(0, "{'k':3}", null)
                .add(0, "{'k':4}", "{'id':5}")
                .write();
        Ddl crossed =
                Ddl.of(several, "k INT, id INT").with("key.format=json|key.fields=k|value.fields-include=EXCEPT_KEY");
        add("key rows times value rows", crossed, 7);
        add("key rows times value rows, key unused", crossed, "SELECT id FROM $t", 7);

        Ddl timed = Ddl.of(
                        Log.of("{'id':1}", "{'id':2}", "{'id':3}"),
                        "id INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts - INTERVAL '1' SECOND")
                .with("scan.watermark.emit.strategy=on-event|scan.watermark.idle-timeout=1 h|scan.parallelism=1");
        add("watermarks", timed, "SELECT id, CURRENT_WATERMARK(ts) FROM $t", 3);
        add(
                "windows under alignment",
                timed.with("scan.watermark.alignment.group=g|scan.watermark.alignment.max-drift=1 h")
                        .with("scan.watermark.alignment.update-interval=1 s"),
                "SELECT window_start, SUM(id) FROM TABLE(TUMBLE(TABLE $t, DESCRIPTOR(ts), INTERVAL '2' SECOND))"
                        + " GROUP BY window_start, window_end",
                2);
        return compare();
    }

    @TestFactory
    List<DynamicTest> formats() throws Exception {
        Job writer = Job.streaming(1);
        StatementSet inserts = writer.tables.createStatementSet();
        for (String format : List.of("json", "csv", "avro")) {
            Ddl table = Ddl.of(KAFKA.newTopic(format, 1), TYPES)
                    .with("format=" + format + "|key.format=" + format + "|key.fields=v;id")
                    .with("value.fields-include=EXCEPT_KEY");
            inserts.addInsertSql(writer.on(table, """
                    INSERT INTO $t SELECT id, id = 1, CAST(id AS TINYINT), CAST(-id AS SMALLINT), id * 5000000000,
                      CAST(id / 3.0 AS FLOAT), id / 7e0, id * 1.25, id * 1234567890123456.5, v,
                      ENCODE(v, 'UTF-8'), DATE '2024-02-29', TIME '12:34:56', TIMESTAMP '2024-02-29 01:02:03.456',
                      ARRAY[id, 7], ROW(id, v)
                    FROM (VALUES (1, 'a'), (2, 'grüße, "世界"')) AS v(id, v)"""));
            add(format, table, 2);
            add(format + ", projected", table, "SELECT r.z, n, id, ts FROM $t", 2);
        }
        inserts.execute().await();

        String texts = new Log(1)
                .add(0, "k", "v")
                .add(0, null, "no key")
                .add(0, "gone", null)
                .write();
        Ddl raw = Ddl.of(texts, "k STRING, v BYTES")
                .with("format=raw|key.format=raw|key.fields=k|value.fields-include=EXCEPT_KEY");
        add("raw", raw, 3);
        add("raw, key unused", raw, "SELECT v FROM $t", 3);
        add("format option", Ddl.of(Log.of("1;a", "2; b"), COLUMNS).with("format=csv|csv.field-delimiter=;"), 2);
        add(
                "lenient JSON",
                Ddl.of(Log.of("{'id':'x','name':'a'}", "junk", null, "{'id':2}"), COLUMNS)
                        .with("json.ignore-parse-errors=true"),
                2);
        return compare();
    }

    @TestFactory
    List<DynamicTest> upserts() throws Exception {
        String topic = new Log(2)
                .add(0, "{'id':1}", "{'id':1,'name':'a','n':1}")
                .add(1, "{'id':2}", "{'id':2,'name':'b','n':2}")
                .add(0, "{'id':1}", "{'id':1,'name':'c','n':3}")
                .add(1, "{'id':2}", null)
                .add(1, "{'id':4}", null)
                .add(1, "{'id':2}", "{'id':2,'name':'d','n':4}")
                .write();
        String columns = "n INT, name STRING, id INT, PRIMARY KEY (id) NOT ENFORCED";
        Ddl table = Ddl.of(topic, columns).upsert();

        add("key also in the value", table, 6);
        add("key not selected", table, "SELECT name FROM $t", 6);
        add("own parallelism", table.with("scan.parallelism=3"), "SELECT name, id FROM $t", 6);
        Ddl withMetadata = Ddl.of(topic, METADATA + ", " + columns).upsert().with("value.fields-include=EXCEPT_KEY");
        add("metadata", withMetadata, 6);
        add("filter on metadata", withMetadata, "SELECT name FROM $t WHERE `offset` < 1", 4);
        add(
                "key prefix and a stop",
                Ddl.of(topic, "k_id INT, id INT, PRIMARY KEY (k_id) NOT ENFORCED")
                        .upsert()
                        .with("key.fields-prefix=k_|value.fields-include=EXCEPT_KEY|scan.bounded.mode=timestamp")
                        .with("scan.bounded.timestamp-millis=" + (Log.START + 1_500)),
                2);
        return compare();
    }

    @TestFactory
    List<DynamicTest> changelogs() throws Exception {
        assumeTrue(Files.isDirectory(CHANGELOGS), "needs " + CHANGELOGS);
        addChangelog("debezium-json", "debezium-data-schema-exclude.txt", "source.table", 20);
        addChangelog("canal-json", "canal-data.txt", "table", 26);
        addChangelog("maxwell-json", "maxwell-data.txt", "table", 26);
        return compare();
    }

    private void addChangelog(String format, String file, String tableKey, int rows) throws IOException {
        String topic = KAFKA.newTopic(format, 1);
        KAFKA.produce(topic, 0, Files.readAllLines(CHANGELOGS.resolve(file)));
        String columns = "id INT NOT NULL, name STRING, description STRING, weight DECIMAL(10, 3)";
        Ddl withMetadata = Ddl.of(
                        topic,
                        "`offset` BIGINT METADATA, origin STRING METADATA FROM 'value." + tableKey + "', " + columns
                                + ", seen TIMESTAMP_LTZ(3) METADATA FROM 'value.ingestion-timestamp',"
                                + " PRIMARY KEY (id) NOT ENFORCED")
                .with("format=" + format);
        add(format, Ddl.of(topic, columns).with("format=" + format), rows);
        add(format + " with metadata", withMetadata, rows);
        add(
                format + " in two projections",
                withMetadata,
                "SELECT origin, id FROM $t UNION ALL SELECT CAST(seen AS STRING), CAST(`offset` AS INT) FROM $t",
                2 * rows);
    }

    private void add(String name, Ddl table, int rows) {
        add(name, table, ALL, rows);
    }

    private void add(String name, Ddl table, String query, int rows) {
        cases.add(new Case(name, table, query, rows));
    }

    private List<DynamicTest> compare() throws Exception {
        Job job = Job.streaming(1);
        List<DynamicTest> tests = new ArrayList<>();
        for (Case each : cases) {
            Job.Rows apache = job.query(each.table().onApache(), each.query());
            Job.Rows ours = job.query(each.table(), each.query());
            // Where nothing can be pushed down, the two settings are the same source.
            Job.Rows plain =
                    each.query().equals(ALL) ? ours : job.query(each.table().with("scan.push-down=off"), each.query());
            tests.add(dynamicTest(each.name(), () -> {
                assertThat(apache.list()).hasSize(each.rows());
                assertThat(ours.list()).containsExactlyInAnyOrderElementsOf(apache.list());
                assertThat(plain.list()).containsExactlyInAnyOrderElementsOf(apache.list());
            }));
        }
        job.run();
        return tests;
    }
}
