package io.kafkasrc.e2e.migration;

import java.io.IOException;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.delegation.Planner;

/** The SQL part of a {@link Leg}: an aggregate, a window, a join and an upsert table. */
final class Queries {
    static final String STATEMENTS = "sql";
    static final String PLAN = "plan";

    /** Each gives a name and two values. */
    private static final List<String> QUERIES = List.of(
            "SELECT 'aggregate', user_id, COUNT(*) FROM events GROUP BY user_id",
            "SELECT 'window', COUNT(*), SUM(n) FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND))"
                    + " GROUP BY window_start, window_end",
            "SELECT 'join', e.n, u.name FROM events e JOIN users u ON e.user_id = u.user_id",
            "SELECT 'upsert', user_id, name FROM users");

    private final Leg leg;
    private final StreamExecutionEnvironment env;
    private final StreamTableEnvironment tables;

    Queries(Leg leg, StreamExecutionEnvironment env) {
        this.leg = leg;
        this.env = env;
        tables = StreamTableEnvironment.create(env);
        tables.getConfig().set("table.local-time-zone", "UTC");
        String connector = leg.connector() == Leg.Connector.KAFKASRC ? "kafkasrc" : "kafka";
        tables.executeSql("""
                CREATE TABLE events (n INT, user_id INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts)
                WITH ('connector' = '%s', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
                  'format' = 'json', 'scan.startup.mode' = 'earliest-offset')
                """.formatted(connector, leg.topic(), leg.brokers()));
        tables.executeSql("""
                CREATE TABLE users (user_id INT PRIMARY KEY NOT ENFORCED, name STRING)
                WITH ('connector' = 'upsert-%s', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
                  'key.format' = 'json', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY')
                """.formatted(connector, leg.topic() + Rounds.USERS, leg.brokers()));
        tables.executeSql("CREATE TABLE results (line STRING) WITH ('connector' = '" + Results.CONNECTOR + "')");
    }

    /** The planner is asked directly, because the public way to run a plan makes a job of its own. */
    void addAsStatementsAndAsPlan() throws IOException {
        statements(STATEMENTS).attachAsDataStream();
        if (leg.round() == 0) {
            statements(PLAN).compilePlan().writeToFile(leg.plan().toString());
        }
        Planner planner = ((TableEnvironmentImpl) tables).getPlanner();
        planner.translatePlan(planner.loadPlan(PlanReference.fromFile(leg.plan().toString())))
                .forEach(env::addOperator);
    }

    private StreamStatementSet statements(String label) {
        StreamStatementSet statements = tables.createStatementSet();
        for (String query : QUERIES) {
            statements.addInsertSql(("INSERT INTO results SELECT CONCAT_WS(' ', '%s', q, CAST(a AS STRING),"
                            + " CAST(b AS STRING)) FROM (%s) AS t (q, a, b)")
                    .formatted(label, query));
        }
        return statements;
    }
}
