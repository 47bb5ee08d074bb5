package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.TestFlink;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** Any number of queries that run as one job, which costs much less than a job for each. */
final class Job {

    private static final AtomicInteger IDS = new AtomicInteger();

    final StreamExecutionEnvironment env;
    final StreamTableEnvironment tables;

    /** What one query has given so far, each row as Flink prints it, such as {@code +I[1, a]}. */
    record Rows(Collected<String> collected) {
        List<String> list() {
            return collected.values();
        }

        void awaitExactly(String... expected) {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(list()).containsExactlyInAnyOrder(expected));
        }
    }

    Job(RuntimeExecutionMode mode, int parallelism) {
        env = TestFlink.env(parallelism).setRuntimeMode(mode);
        tables = StreamTableEnvironment.create(
                env,
                mode == RuntimeExecutionMode.BATCH
                        ? EnvironmentSettings.inBatchMode()
                        : EnvironmentSettings.inStreamingMode());
        tables.getConfig().set("table.local-time-zone", "UTC");
    }

    static Job streaming(int parallelism) {
        return new Job(RuntimeExecutionMode.STREAMING, parallelism);
    }

    static Job batch(int parallelism) {
        return new Job(RuntimeExecutionMode.BATCH, parallelism);
    }

    /** Creates the table under a new name, and puts that name where {@code sql} has {@code $t}. */
    String on(Ddl table, String sql) {
        String name = "t" + IDS.incrementAndGet();
        tables.executeSql(table.create(name));
        return sql.replace("$t", name);
    }

    Rows query(Ddl table, String sql) {
        return collect(tables.toChangelogStream(tables.sqlQuery(on(table, sql))));
    }

    Rows all(Ddl table) {
        return query(table, "SELECT * FROM $t");
    }

    <T> Rows collect(DataStream<T> stream) {
        return new Rows(Collected.from(stream.map(Object::toString, Types.STRING)));
    }

    JobID start() throws Exception {
        return env.executeAsync().getJobID();
    }

    void run() throws Exception {
        JobClient client = env.executeAsync();
        client.getJobExecutionResult().get(2, TimeUnit.MINUTES);
    }

    /** Runs a job that must fail, and returns the whole stack trace. */
    String failure() {
        Throwable failure = catchThrowable(this::run);
        assertThat(failure).isInstanceOf(ExecutionException.class);
        return ExceptionUtils.stringifyException(failure);
    }
}
