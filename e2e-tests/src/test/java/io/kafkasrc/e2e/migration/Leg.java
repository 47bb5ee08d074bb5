package io.kafkasrc.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * One run of a stateful job on one connector: it restores the state of the round before, reads its own round, checks the
 * results and stops with a savepoint. It runs on Flink 1.20 too.
 *
 * @param withSql whether the job has more than the keyed counts, which are all that the legacy consumer can run
 * @param directory holds the savepoints and the compiled plans
 */
record Leg(Connector connector, int round, boolean withSql, String brokers, String topic, Path directory) {
    enum Connector {
        LEGACY,
        APACHE,
        KAFKASRC
    }

    /** Runs the leg that {@link #arguments} describe, in a Flink of its own. */
    public static void main(String[] arguments) {
        try {
            Leg leg = new Leg(
                    Connector.valueOf(arguments[0]),
                    Integer.parseInt(arguments[1]),
                    Boolean.parseBoolean(arguments[2]),
                    arguments[3],
                    arguments[4],
                    Path.of(arguments[5]));
            leg.run(StreamExecutionEnvironment.createLocalEnvironment(leg.parallelism(), leg.configuration()));
        } catch (Exception | AssertionError | LinkageError e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    String[] arguments() {
        return new String[] {connector.name(), "" + round, "" + withSql, brokers, topic, directory.toString()};
    }

    int parallelism() {
        return 2 + round % 2;
    }

    /** Where the savepoint to restore is expected, in any round but the first. */
    Path input() {
        return directory.resolve("before-" + round);
    }

    Path output() {
        return directory.resolve("after-" + round);
    }

    /** The legacy consumer's other savepoint, taken before it was stopped. */
    Path whileRunning() {
        return directory.resolve("during-" + round);
    }

    /** The first round compiles it, and the others expect it. */
    Path plan() {
        return directory.resolve("plan-" + round + ".json");
    }

    Configuration configuration() {
        Configuration configuration = Configuration.fromMap(Map.of(
                "restart-strategy.type", "none",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1"));
        if (round > 0) {
            configuration.setString("execution.state-recovery.path", input().toString());
        }
        return configuration;
    }

    void run(StreamExecutionEnvironment env) throws Exception {
        Counts counts = new Counts(this, env);
        counts.addWithAndWithoutUids();
        if (withSql) {
            counts.addHybrid();
            new Queries(this, env).addAsStatementsAndAsPlan();
        }
        Results.reset(expected(round));
        List<String> expected = expected(round + 1);

        JobClient job = env.executeAsync();
        CompletableFuture<?> end = job.getJobExecutionResult();
        await().atMost(Duration.ofSeconds(90))
                .failFast(() -> assertThat(end.getNow(null)).isNull())
                .untilAsserted(() -> assertThat(Results.lines()).containsExactlyInAnyOrderElementsOf(expected));
        String savepoints = directory.toUri().toString();
        if (connector == Connector.LEGACY) {
            keep(job.triggerSavepoint(savepoints, SavepointFormatType.CANONICAL), whileRunning());
        }
        keep(job.stopWithSavepoint(false, savepoints, SavepointFormatType.CANONICAL), output());

        assertThat(Results.lines()).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static void keep(CompletableFuture<String> savepoint, Path place) throws Exception {
        Files.move(Path.of(URI.create(savepoint.get(90, TimeUnit.SECONDS))), place);
    }

    private List<String> expected(int rounds) {
        List<String> lines = new ArrayList<>(Rounds.counts(Counts.WITH_UIDS, rounds));
        lines.addAll(Rounds.counts(Counts.WITHOUT_UIDS, rounds));
        if (withSql) {
            lines.addAll(Rounds.counts(Counts.HYBRID, rounds));
            lines.addAll(Rounds.history(Counts.HYBRID, rounds));
            lines.addAll(Rounds.queries(Queries.STATEMENTS, rounds));
            lines.addAll(Rounds.queries(Queries.PLAN, rounds));
        }
        return lines;
    }
}
