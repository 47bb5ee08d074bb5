package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What our tables do that Apache's do not, or do differently. */
@ExtendWith(TestFlink.class)
class SqlReadTest {
    private static final String KEYED = "id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED";
    private static final String TIMED = "id INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts";
    private static final String COUNT_BY_MINUTE = "SELECT COUNT(*) FROM $t GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)";

    @Test
    void recordWithoutAKeyArrivesWithNullKeyColumns() throws Exception {
        String topic = new Log(1)
                .add(0, null, "{'id':1}")
                .add(0, "{'k':7}", "{'id':2}")
                .add(0, null, "{'id':3}")
                .write();
        Job job = Job.streaming(1);
        Job.Rows rows = job.all(
                Ddl.of(topic, "k INT, id INT").with("key.format=json|key.fields=k|value.fields-include=EXCEPT_KEY"));
        job.run();

        assertThat(rows.list()).containsExactly("+I[null, 1]", "+I[7, 2]", "+I[null, 3]");
    }

    @Test
    void headerListHasRepeatedAndNullHeadersInOrder() throws Exception {
        String topic = new Log(1)
                .add(0, null, "{}")
                .header("b", "1")
                .header("a", null)
                .header("b", "2")
                .add(0, null, "{}")
                .write();
        Job job = Job.streaming(1);
        Job.Rows rows = job.query(
                Ddl.of(topic, "id INT, h ARRAY<ROW<`key` STRING, `value` BYTES>> METADATA FROM 'header-list'"),
                "SELECT h FROM $t");
        job.run();

        assertThat(rows.list()).containsExactly("+I[[+I[b, [49]], +I[a, null], +I[b, [50]]]]", "+I[[]]");
    }

    @Test
    void tableWithoutStartOrGroupReadsItsPartitionsFromTheFirstRecord() throws Exception {
        String topic = new Log(3)
                .add(0, null, "{'id':0}")
                .add(1, null, "{'id':1}")
                .add(2, null, "{'id':2}")
                .write();
        Job job = Job.streaming(2);
        Job.Rows rows = job.all(Ddl.of(topic, "id INT").with("scan.startup.mode=|scan.partitions=0,2"));
        job.run();

        assertThat(rows.list()).containsExactlyInAnyOrder("+I[0]", "+I[2]");
    }

    @Test
    void newGroupUnderTheDefaultStartFailsNamingTheOptions() {
        Job job = Job.streaming(1);
        job.all(Ddl.of(Log.of("{}"), "id INT")
                .with("scan.startup.mode=|properties.group.id=" + TestKafka.uniqueName("new")));

        assertThat(job.failure()).contains("scan.startup.mode", "auto.offset.reset");
    }

    @Test
    void eachPartitionHasItsOwnWatermark() throws Exception {
        Log log = new Log(2);
        for (int second = 0; second < 600; second++) {
            log.add(0, Log.START + 1000L * second, null, "{}").add(1, Log.START + 1000L * second, null, "{}");
        }
        Job job = Job.streaming(1);
        Job.Rows counts =
                job.query(Ddl.of(log.write(), TIMED).with("scan.watermark.emit.strategy=on-event"), COUNT_BY_MINUTE);
        job.run();

        assertThat(counts.list()).hasSize(10).containsOnly("+I[120]");
    }

    @Test
    void emptyPartitionStopsHoldingWindowsBackUnderEitherTimeout() throws Exception {
        String topic = new Log(2)
                .add(0, Log.START, null, "{}")
                .add(0, Log.START + 61_000, null, "{}")
                .write();
        Ddl table = Ddl.of(topic, TIMED).unbounded().with("scan.watermark.emit.strategy=on-event");
        Job job = Job.streaming(1);
        Job.Rows ours = job.query(table.with("scan.partition-idle-timeout=200 ms"), COUNT_BY_MINUTE);
        Job.Rows flinks = job.query(table.with("scan.watermark.idle-timeout=1 s"), COUNT_BY_MINUTE);
        job.start();

        ours.awaitExactly("+I[1]");
        flinks.awaitExactly("+I[1]");
    }

    @Test
    void upsertTableMayStartAtATimestamp() throws Exception {
        String topic = new Log(1)
                .add(0, "{'id':1}", "{'id':1,'name':'old'}")
                .add(0, "{'id':2}", "{'id':2,'name':'a'}")
                .add(0, "{'id':1}", null)
                .add(0, "{'id':2}", "{'id':2,'name':'b'}")
                .write();
        Job job = Job.streaming(1);
        Job.Rows rows = job.all(Ddl.of(topic, KEYED)
                .upsert()
                .with("scan.startup.mode=timestamp|scan.startup.timestamp-millis=" + (Log.START + 1)));
        job.run();

        assertThat(rows.list()).containsExactly("+I[2, a]", "-U[2, a]", "+U[2, b]");
    }

    @Test
    void upsertTableInBatchModeGivesTheLatestRowOfEachKey() throws Exception {
        Log log = new Log(3);
        for (int version = 0; version < 200; version++) {
            // The timestamps run backwards: within a partition, only the order counts.
            log.add(0, Log.START - version, "{'id':1}", "{'name':'v" + version + "'}");
        }
        log.add(1, "{'id':2}", "{'name':'deleted'}").add(1, "{ 'id': 2 }", null);
        log.add(1, "{'id':3}", null).add(1, "{'id':3}", "[{'name':'x'},{'name':'y'},{'name':'last'}]");
        log.add(2, "{'id':4}", "{'name':'before growing'}").add(0, "{'id':4}", "{'name':'moved'}");
        log.add(0, "{'id':5}", "{'name':'moved and deleted'}").add(2, "{'id':5}", null);
        Ddl table = Ddl.of(log.write(), "o BIGINT METADATA FROM 'offset', " + KEYED)
                .upsert()
                .with("value.fields-include=EXCEPT_KEY");
        Job job = Job.batch(2);
        Job.Rows all = job.all(table);
        Job.Rows names = job.query(table.with("scan.parallelism=3"), "SELECT name FROM $t WHERE o < 100");
        Job.Rows count = job.query(table.with("scan.push-down=off"), "SELECT COUNT(*) FROM $t");
        Job.Rows limited = job.query(table, "SELECT id FROM $t LIMIT 3");
        job.run();

        assertThat(all.list()).containsExactlyInAnyOrder("+I[199, 1, v199]", "+I[3, 3, last]", "+I[200, 4, moved]");
        assertThat(names.list()).containsExactly("+I[last]");
        assertThat(count.list()).containsExactly("+I[3]");
        assertThat(limited.list()).containsExactlyInAnyOrder("+I[1]", "+I[3]", "+I[4]");
    }

    @Test
    void oneTableIsWrittenByApachesConnectorAndReadByOurs() throws Exception {
        Ddl table = Ddl.of(TestKafka.shared().newTopic("totals", 2), KEYED)
                .upsert()
                .with("scan.on-bad-record=skip|scan.startup.mode=Earliest-Offset |sink.parallelism=1");
        Job job = Job.batch(1);
        Job writer = Job.streaming(1);
        writer.tables
                .executeSql(writer.on(
                        table,
                        "INSERT INTO $t SELECT id, MAX(name) FROM (VALUES (1, 'a'), (2, 'b'), (1, 'c')) AS v(id, name)"
                                + " GROUP BY id"))
                .await();
        Job.Rows rows = job.all(table);
        job.run();

        assertThat(rows.list()).containsExactlyInAnyOrder("+I[1, c]", "+I[2, b]");
    }
}
