package io.kafkasrc.e2e.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random queries give the same rows with push-down on and off. For a long run, set kafkasrc.rounds and .seed. */
@ExtendWith(TestFlink.class)
class PushDownPropertyTest {
    private static final long SEED = Long.getLong("kafkasrc.seed", 1);
    private static final int ROUNDS = Integer.getInteger("kafkasrc.rounds", 1);
    private static final int RECORDS = 90;
    private static final long MINUTE = 60_000;
    private static final List<String> COLUMNS = List.of("k", "id", "name", "topic", "p", "o", "ts", "headers");
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneId.of("Europe/Berlin"));

    private Random random;
    private List<String> topics;

    @ParameterizedTest
    @CsvSource({"STREAMING, 36", "BATCH, 12"})
    void pushDownChangesNoResult(RuntimeExecutionMode mode, int queries) throws Exception {
        for (long seed = SEED; seed < SEED + ROUNDS; seed++) {
            random = new Random(2 * seed + mode.ordinal());
            topics = List.of(randomLog("a", 4), randomLog("longer", 2));
            Job job = new Job(mode, mode == RuntimeExecutionMode.BATCH ? 1 : 2);
            job.tables.getConfig().setLocalTimeZone(LOCAL.getZone());
            List<Job.Rows> results = new ArrayList<>();
            List<Runnable> checks = new ArrayList<>();
            for (int i = 0; i < queries; i++) {
                boolean limited = i % 6 == 5;
                String query = randomQuery(!limited || random.nextInt(4) == 0, !limited);
                // Sharing a scan that has a watermark and a cast trips a Java assertion inside Flink's planner.
                Ddl table = randomTable(!query.contains("UNION"));
                int limit = limited ? 1 + random.nextInt(2 * RECORDS) : Integer.MAX_VALUE;
                String full = query + (limited ? " LIMIT " + limit : "");
                Job.Rows on = job.query(table.with("scan.push-down=on"), full);
                // Any rows satisfy a limit, so the oracle is the query without it.
                Job.Rows off = job.query(table.with("scan.push-down=off"), query);
                String description = "seed " + seed + ": " + full + " on " + table;
                results.add(on);
                checks.add(() -> assertTaken(on.list(), off.list(), limit, description));
            }
            job.run();
            checks.forEach(Runnable::run);
            assertThat(results).filteredOn(rows -> !rows.list().isEmpty()).hasSizeGreaterThan(queries / 3);
        }
    }

    private static void assertTaken(List<String> taken, List<String> all, int limit, String description) {
        assertThat(taken).as(description).hasSize(Math.min(limit, all.size()));
        List<String> left = new ArrayList<>(all);
        taken.forEach(row ->
                assertThat(left.remove(row)).as("%s in %s", row, description).isTrue());
    }

    /** Has tombstones, keys and values that give no row or several, and timestamps out of order. */
    private String randomLog(String prefix, int partitions) {
        Log log = new Log(prefix, partitions);
        for (int i = 0; i < RECORDS; i++) {
            String key = "{'k':" + random.nextInt(5) + "}";
            String value = "{'id':" + i + ",'name':'n" + random.nextInt(3) + "'}";
            log.add(
                    i % partitions,
                    Log.START + (i + random.nextInt(30)) * MINUTE,
                    pick(key, key, key, key, null, "[]", "[" + key + ",{}]"),
                    pick(value, value, value, value, null, "[]", "[" + value + ",{'id':-1}]"));
        }
        String topic = log.write();
        TestKafka.shared().deleteRecords(topic, 1, 5);
        return topic;
    }

    private Ddl randomTable(boolean mayHaveWatermark) {
        String time = pick("TIMESTAMP_LTZ(3)", "TIMESTAMP_LTZ(3)", "TIMESTAMP(3)", "TIMESTAMP_LTZ(0)");
        Ddl table = Ddl.of(
                        String.join(";", topics),
                        "o " + pick("BIGINT", "BIGINT NOT NULL", "INT") + " METADATA FROM 'offset', k INT, ts " + time
                                + " METADATA FROM 'timestamp', id INT, topic STRING METADATA, name STRING, p "
                                + pick("INT", "BIGINT")
                                + " METADATA FROM 'partition', headers MAP<STRING, BYTES> METADATA"
                                + (mayHaveWatermark ? pick("", ", WATERMARK FOR ts AS ts") : ""))
                .with("key.format=json|key.fields=k|value.fields-include=" + pick("EXCEPT_KEY", "EXCEPT_KEY", "ALL"));
        return table.with(pick(
                "scan.startup.mode=earliest-offset",
                "scan.startup.mode=earliest-offset",
                "scan.startup.mode=timestamp|scan.startup.timestamp-millis=" + randomTime(40),
                "scan.bounded.mode=timestamp|scan.bounded.timestamp-millis=" + (randomTime(60) + 60 * MINUTE)));
    }

    private String randomQuery(boolean filtered, boolean mayAggregate) {
        String where = filtered ? " WHERE " + randomPredicate(2) : "";
        int shape = random.nextInt(mayAggregate ? 7 : 4);
        return switch (shape) {
            case 0 -> "SELECT * FROM $t" + where;
            case 1 -> "SELECT " + someOf(COLUMNS.subList(3, 8)) + " FROM $t" + where;
            case 4 -> "SELECT COUNT(*) FROM $t" + pick(where, where, "");
            case 5 -> "SELECT id FROM $t" + where + " UNION ALL SELECT k FROM $t" + where;
            case 6 -> "SELECT id, o FROM $t" + where + " UNION ALL SELECT k, o FROM $t WHERE " + randomPredicate(1);
            default -> "SELECT " + someOf(COLUMNS) + " FROM $t" + where;
        };
    }

    private String someOf(List<String> columns) {
        List<String> shuffled = new ArrayList<>(columns);
        Collections.shuffle(shuffled, random);
        return String.join(", ", shuffled.subList(0, 1 + random.nextInt(3)));
    }

    private String randomPredicate(int depth) {
        return switch (depth == 0 ? 9 : random.nextInt(10)) {
            case 0, 1, 2 -> randomPredicate(depth - 1) + " AND " + randomPredicate(depth - 1);
            case 3, 4 -> "(" + randomPredicate(depth - 1) + " OR " + randomPredicate(depth - 1) + ")";
            case 5 -> "NOT (" + randomPredicate(depth - 1) + ")";
            default -> randomComparison();
        };
    }

    private String randomComparison() {
        String operator = pick(" = ", " <> ", " < ", " <= ", " > ", " > ", " >= ", " >= ");
        long time = randomTime(120);
        int offset = random.nextInt(30) - 2;
        return pick(
                "topic" + pick(" = ", " <> ") + "'" + pick(topics.get(0), topics.get(1), "absent") + "'",
                "topic " + pick("IN", "NOT IN") + " ('" + topics.get(random.nextInt(2)) + "', 'x')",
                "p" + operator + random.nextInt(5),
                "p " + pick("IN", "NOT IN")
                        + Stream.generate(() -> "" + random.nextInt(5)).limit(2).collect(joining(", ", " (", ")")),
                "o" + operator + offset + pick("", "", ".5"),
                offset + operator + "o",
                "o BETWEEN " + offset + " AND " + (offset + random.nextInt(20)),
                "ts" + operator + "TO_TIMESTAMP_LTZ(" + time + ", 3)",
                "ts" + operator + "TIMESTAMP '" + LOCAL.format(Instant.ofEpochMilli(time)) + "'",
                "id" + operator + random.nextInt(RECORDS),
                pick("k IS NULL", "name = 'n1'", "k < p", "MOD(o, 2) = 0"));
    }

    private long randomTime(int minutes) {
        return Log.START + random.nextInt(minutes) * MINUTE + pick(0, 0, 1, -1);
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
