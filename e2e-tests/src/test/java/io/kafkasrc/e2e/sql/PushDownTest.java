package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import org.apache.flink.table.api.PlanReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestFlink.class)
class PushDownTest {
    private static final String COLUMNS = """
            id INT, name STRING, topic STRING METADATA, p INT METADATA FROM 'partition',
            o BIGINT METADATA FROM 'offset', ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'""";

    /** Fails any query that decodes partition 1, or the first or last record of partition 0. */
    private static Ddl mined;

    private static Ddl clean;

    @BeforeAll
    static void writeTopics() {
        mined = Ddl.of(
                new Log(2)
                        .add(1, null, "junk")
                        .add(0, null, "junk")
                        .add(0, null, "{'id':1,'name':'a'}")
                        .add(0, null, "{'id':2,'name':'b'}")
                        .add(0, null, "junk")
                        .write(),
                COLUMNS);
        clean = Ddl.of(
                new Log(2)
                        .add(0, Log.START + 5, null, "{'id':1,'name':'a'}")
                        .add(0, Log.START + 9, null, "{'id':2,'name':'b'}")
                        .add(0, Log.START + 1, null, "{'id':3,'name':'c'}")
                        .add(0, Log.START + 7, null, "{'id':4,'name':'d'}")
                        .add(1, Log.START + 8, null, "{'id':5,'name':'e'}")
                        .write(),
                COLUMNS);
    }

    @Test
    void recordsThatAFilterOrLimitLeavesOutAreNotRead() throws Exception {
        Job job = Job.streaming(1);
        String both = mined.options().get("topic") + ";" + clean.options().get("topic");
        Job.Rows byOffset = job.query(mined, "SELECT id FROM $t WHERE p <> 1 AND o BETWEEN 1 AND 2");
        Job.Rows byTime = job.query(mined, "SELECT id FROM $t WHERE o < 3 AND ts >= " + time(3_000));
        Job.Rows byTopic = job.query(
                mined.with("topic=" + both),
                "SELECT id FROM $t WHERE p > 0 AND topic = '" + clean.options().get("topic") + "'");
        Job.Rows nothing = job.query(mined, "SELECT id FROM $t WHERE p = 7");
        Job.Rows limited =
                job.query(Ddl.of(Log.of("{'id':1}", "{'id':2}", "junk"), COLUMNS), "SELECT id FROM $t LIMIT 2");
        Job.Rows endless = job.query(clean.unbounded().with("scan.push-down=on"), "SELECT * FROM $t LIMIT 3");
        job.run();

        assertThat(byOffset.list()).containsExactly("+I[1]", "+I[2]");
        assertThat(byTime.list()).containsExactly("+I[2]");
        assertThat(byTopic.list()).containsExactly("+I[5]");
        assertThat(nothing.list()).isEmpty();
        assertThat(limited.list()).containsExactly("+I[1]", "+I[2]");
        assertThat(endless.list()).hasSize(3);
    }

    @Test
    void explainShowsWhatWasPushed() {
        Job job = Job.streaming(1);
        String query = "SELECT name FROM $t WHERE p IN (0, 2) AND o >= 100 AND o <= 199 AND id > 0 AND ts > " + time(0);
        Ddl watermarked = new Ddl(COLUMNS + ", WATERMARK FOR ts AS ts", clean.options());
        String[] ranges = {"=('$partition', '0,2')", ">=('$offset', '100')", "<('$offset', '200')"};
        String start = ">=('$timestamp', '2024-10-27T00:00:00Z')";

        assertThat(explain(job, clean, query)).contains(ranges).contains(start);
        assertThat(explain(Job.batch(1), watermarked, query)).contains(ranges).contains(start);
        assertThat(explain(job, watermarked, query)).contains(ranges);
        assertThat(explain(job, clean, "SELECT name FROM $t LIMIT 5")).contains("project=[name]", "limit=[5]");
        assertThat(explain(job, clean.unbounded(), query)).doesNotContain("filter=", "project=");
    }

    @Test
    void twoScansOfOneTableKeepTheirOwnFiltersProjectionsAndHints() throws Exception {
        Job job = Job.streaming(1);
        String hinted = "$t /*+ OPTIONS('scan.partitions' = '1') */";
        Job.Rows filters = job.query(clean, "SELECT id FROM $t WHERE o < 1 UNION ALL SELECT id FROM $t WHERE o > 2");
        Job.Rows projections = job.query(
                clean, "SELECT name FROM $t WHERE o = 1 UNION ALL SELECT CAST(id AS STRING) FROM $t WHERE o = 1");
        Job.Rows hints = job.query(
                clean.with("scan.partitions=0"),
                "SELECT name FROM " + hinted + " UNION ALL SELECT CAST(id AS STRING) FROM " + hinted);
        job.run();

        assertThat(filters.list()).containsExactlyInAnyOrder("+I[1]", "+I[5]", "+I[4]");
        assertThat(projections.list()).containsExactlyInAnyOrder("+I[b]", "+I[2]");
        assertThat(hints.list()).containsExactlyInAnyOrder("+I[e]", "+I[5]");
    }

    @Test
    void timestampsOutOfOrderGiveTheSameRowsEitherWay() throws Exception {
        Job job = Job.streaming(1);
        String query = "SELECT id FROM $t WHERE ts BETWEEN " + time(6) + " AND " + time(8);
        Job.Rows on = job.query(clean, query);
        Job.Rows off = job.query(clean.with("scan.push-down=off"), query);
        job.run();

        assertThat(on.list()).containsExactlyInAnyOrder("+I[4]", "+I[5]").hasSameElementsAs(off.list());
    }

    @Test
    void filterThatMixesLocalTimesAndInstantsGivesTheSameRowsEitherWay() throws Exception {
        Job job = Job.streaming(1);
        job.tables.getConfig().set("table.local-time-zone", "Asia/Tokyo");
        String query =
                "SELECT id FROM $t WHERE ts = " + time(9) + " OR ts < TIMESTAMP '2024-10-27 09:00:00.002' AND id > 1";
        Job.Rows on = job.query(clean, query);
        Job.Rows off = job.query(clean.with("scan.push-down=off"), query);
        job.run();

        assertThat(on.list()).containsExactlyInAnyOrder("+I[2]", "+I[3]").hasSameElementsAs(off.list());
    }

    @Test
    void filterMayUseProcessingTime() throws Exception {
        Job job = Job.streaming(1);
        Job.Rows rows = job.query(
                new Ddl(COLUMNS + ", now AS PROCTIME()", clean.options()),
                "SELECT id FROM $t WHERE p = 1 AND ts < now");
        job.run();

        assertThat(rows.list()).containsExactly("+I[5]");
    }

    @Test
    void compiledPlanKeepsItsFilterAndProjection() throws Exception {
        Ddl target = Ddl.of(TestKafka.shared().newTopic("copy", 1), "name STRING");
        Job compiler = Job.streaming(1);
        String plan = compiler.tables
                .compilePlanSql(compiler.on(target, "INSERT INTO $t ")
                        + compiler.on(mined, "SELECT name FROM $t WHERE p = 0 AND o < 3 AND ts > " + time(1_500)))
                .asJsonString();

        Job.streaming(1).tables.executePlan(PlanReference.fromJsonString(plan)).await();

        Job reader = Job.streaming(1);
        Job.Rows copied = reader.all(target);
        reader.run();
        assertThat(copied.list()).containsExactly("+I[a]", "+I[b]");
    }

    private static String explain(Job job, Ddl table, String query) {
        return job.tables.explainSql(job.on(table, query)).replace("_UTF-16LE", "");
    }

    private static String time(long millisAfterStart) {
        return "TO_TIMESTAMP_LTZ(" + (Log.START + millisAfterStart) + ", 3)";
    }
}
