package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kafkasrc.KafkaSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.lineage.DatasetConfigFacet;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the planner makes of our tables. Nothing here runs a job. */
class SqlPlanTest {
    private static final String COLUMNS =
            "id INT, name STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', o BIGINT METADATA FROM 'offset' VIRTUAL";
    private static final Ddl PLAIN = Ddl.of("clicks", COLUMNS).unbounded();
    private static final Ddl TIMED = new Ddl(COLUMNS + ", WATERMARK FOR ts AS ts", PLAIN.options());
    private static final Map<String, Ddl> TABLES = Map.of(
            "plain", PLAIN,
            "parallel", PLAIN.with("scan.parallelism=3"),
            "timed", TIMED,
            "timed parallel", TIMED.with("scan.parallelism=3"),
            "upsert", new Ddl(COLUMNS + ", PRIMARY KEY (id) NOT ENFORCED", PLAIN.options()).upsert());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain          | SELECT name, COUNT(*) FROM $t WHERE o > 5 GROUP BY name
            parallel       | SELECT a.name FROM $t a JOIN $t b ON a.id = b.o
            timed          | SELECT SUM(id) FROM $t GROUP BY TUMBLE(ts, INTERVAL '1' HOUR)
            timed parallel | SELECT id FROM $t LIMIT 5
            upsert         | SELECT name FROM $t
            """)
    void operatorsHaveTheIdsOfApaches(String table, String query) {
        Ddl ours = TABLES.get(table);

        assertThat(operators(ours, query)).hasSizeGreaterThan(2).isEqualTo(operators(ours.onApache(), query));
    }

    @ParameterizedTest
    @CsvSource({"plain", "timed", "upsert"})
    void compiledPlanOfApachesRunsOnOursWithTheSameUids(String table) throws IOException {
        Ddl ours = TABLES.get(table);
        String apachePlan = compile(ours.onApache());
        String swapped = apachePlan.replaceAll("(\"connector\" : \"(upsert-)?kafka)\"", "$1src\"");

        assertThat(withoutNodeIds(swapped)).isEqualTo(withoutNodeIds(compile(ours)));
        assertThat(uids(swapped))
                .anyMatch(uid -> uid.matches("\\d+_(source|kafka)"))
                .isEqualTo(uids(apachePlan));
    }

    @Test
    void lineageNamesTheClusterAndTheTopics() {
        Ddl table = PLAIN.with("properties.bootstrap.servers=localhost:1, localhost:2|topic=views;clicks")
                .with("properties.sasl.jaas.config=hunter2");

        LineageDataset dataset = lineage(Job.streaming(1), table);

        assertThat(dataset.namespace()).isEqualTo("kafka://localhost:1");
        assertThat(dataset.facets()).containsOnlyKeys("kafkasrc");
        assertThat(((DatasetConfigFacet) dataset.facets().get("kafkasrc")).config())
                .isEqualTo(Map.of("topics", "clicks,views"));
    }

    @Test
    void lineageOfAnUpsertTableInBatchModeIsNamedAfterTheTopic() {
        LineageDataset dataset = lineage(Job.batch(1), TABLES.get("upsert").with("scan.bounded.mode=latest-offset"));

        assertThat(dataset.name()).isEqualTo("clicks");
        assertThat(dataset.namespace()).startsWith("kafka://");
        assertThat(dataset.facets()).containsOnlyKeys("kafkasrc");
    }

    /** The planner overwrites the lineage of a source that is handed to it as a stream, the only way with watermarks. */
    @Test
    void lineageOfATableWithAWatermarkHasOnlyItsNameAsApachesHas() {
        assertThat(List.of(TIMED, TIMED.onApache()))
                .map(table -> lineage(Job.streaming(1), table))
                .allSatisfy(dataset -> {
                    assertThat(dataset.name()).startsWith("default_catalog.default_database.t");
                    assertThat(dataset.namespace()).isEmpty();
                    assertThat(dataset.facets()).isEmpty();
                });
    }

    @Test
    void lineageOfADataStreamIsNamedAfterThePattern() {
        Job job = Job.streaming(1);
        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers("localhost:1")
                .setTopicPattern(Pattern.compile("click.*"))
                .setProperty("ssl.key.password", "hunter2")
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        job.collect(job.env.fromSource(source, WatermarkStrategy.noWatermarks(), "clicks"));

        SourceLineageVertex vertex =
                job.env.getStreamGraph().getLineageGraph().sources().get(0);

        assertThat(vertex.boundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
        assertThat(vertex.datasets())
                .map(dataset -> dataset.namespace() + " " + dataset.name())
                .containsExactly("kafka://localhost:1 click.*");
        assertThat(vertex.toString()).doesNotContain("hunter2");
    }

    @Test
    void neitherExplainNorARefusalShowsASecret() {
        Job job = Job.streaming(1);
        TableEnvironment tables = job.tables;
        Ddl secret = TIMED.with("properties.sasl.jaas.config=hunter2|properties.ssl.keystore.key=hunter2");
        Ddl wrong = secret.with("topik=x");
        String wrongPlan = compile(secret.with("scan.push-down=on")).replace("\"scan.startup.mode\"", "\"topik\"");

        assertThat(tables.explainSql(job.on(secret, "SELECT * FROM $t"), ExplainDetail.JSON_EXECUTION_PLAN))
                .contains("TableSourceScan")
                .doesNotContain("hunter2");
        assertThat(List.of(
                        catchThrowable(() -> tables.explainSql(job.on(wrong, "SELECT * FROM $t"))),
                        catchThrowable(() -> tables.explainSql(job.on(wrong, "INSERT INTO $t (id) VALUES (1)"))),
                        catchThrowable(() -> tables.loadPlan(PlanReference.fromJsonString(wrongPlan))
                                .explain())))
                .map(ExceptionUtils::stringifyException)
                .allSatisfy(error -> assertThat(error).contains("topik").doesNotContain("hunter2"));
    }

    private static LineageDataset lineage(Job job, Ddl table) {
        job.tables
                .createStatementSet()
                .addInsertSql(job.on(new Ddl("id INT", Map.of("connector", "blackhole")), "INSERT INTO $t ")
                        + job.on(table, "SELECT id FROM $t"))
                .attachAsDataStream();
        return job.env
                .getStreamGraph()
                .getLineageGraph()
                .sources()
                .get(0)
                .datasets()
                .get(0);
    }

    private static List<String> operators(Ddl table, String query) {
        Job job = Job.streaming(2);
        job.query(table, query);
        List<JobVertex> vertices = job.env.getStreamGraph().getJobGraph().getVerticesSortedTopologicallyFromSources();
        return vertices.stream()
                .flatMap(vertex -> vertex.getOperatorIDs().stream()
                        .map(ids -> ids.getGeneratedOperatorID() + " x" + vertex.getParallelism()))
                .toList();
    }

    private static String compile(Ddl table) {
        TableEnvironment tables = Job.streaming(1).tables;
        tables.executeSql(table.create("source"));
        tables.executeSql("CREATE TABLE sink (name STRING, n BIGINT) WITH ('connector' = 'blackhole')");
        return tables.compilePlanSql("INSERT INTO sink SELECT name, MAX(o) FROM source WHERE o > 5 GROUP BY name")
                .asJsonString();
    }

    /** Flink numbers the nodes of all plans in a JVM from one counter, and writes options in any order. */
    private static List<String> withoutNodeIds(String plan) {
        return plan.replaceAll("\"(id|source|target)\" : \\d+|,", "")
                .lines()
                .sorted()
                .toList();
    }

    private static List<String> uids(String plan) throws IOException {
        Job job = Job.streaming(1);
        Planner planner = ((TableEnvironmentImpl) job.tables).getPlanner();
        planner.translatePlan(planner.loadPlan(PlanReference.fromJsonString(plan)))
                .forEach(job.env::addOperator);
        StreamGraph graph = job.env.getStreamGraph();
        return graph.getStreamNodes().stream()
                .map(StreamNode::getTransformationUID)
                .sorted()
                .toList();
    }
}
