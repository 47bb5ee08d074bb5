package io.kafkasrc.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A job jar and a SQL script side by side on a real cluster. Its {@code lib/} holds the SQL jar, Apache's relocated one,
 * which does the writing, and a login plug-in without which neither source gets in. Starting all that takes long, so it
 * is one test.
 */
class ClusterTest {
    private static final int PARTITIONS = 5;
    private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required";
    private static final String CLIENT_THREAD = "^\"(kafkasrc-|kafka-).*";
    private static final String SCRIPT = """
            SET 'parallelism.default' = '%d';
            %s
            CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'kafkasrc', 'topic' = 'numbers', 'format' = 'csv', %s);
            CREATE TABLE totals (id BIGINT, records BIGINT, total BIGINT, PRIMARY KEY (id) NOT ENFORCED) WITH (
              'connector' = 'upsert-kafkasrc', 'topic' = 'totals', 'properties.bootstrap.servers' = '%s',
              'key.format' = 'csv', 'value.format' = 'csv', 'value.fields-include' = 'EXCEPT_KEY');
            INSERT INTO totals SELECT SIGN(n), COUNT(*), SUM(n) FROM numbers GROUP BY SIGN(n);
            """;

    private Path jobJar;
    private FlinkCluster flink;
    private EmbeddedKafka broker;
    private TestKafka kafka;
    private KafkaConsumer<byte[], byte[]> sqlResults;
    private String lastSqlResult;
    private int written;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        jobJar = Jars.pack(TotalsJob.class, directory);
        flink = new FlinkCluster(
                directory,
                List.of(
                        Jars.sql(),
                        Jars.apache("flink-sql-connector-kafka", "5.0.0-2.2"),
                        Jars.pack(TokenLogin.class, directory)));
        broker = EmbeddedKafka.builder()
                .listeners(Listener.SASL_PLAINTEXT)
                .config("broker.session.timeout.ms", "120000")
                .config("sasl.enabled.mechanisms", "OAUTHBEARER")
                .config(
                        "listener.name.sasl_plaintext.oauthbearer.sasl.jaas.config",
                        OAUTH + " unsecuredLoginStringClaim_sub=\"broker\";")
                .start();
        kafka = new TestKafka(broker.bootstrapServers());
        kafka.createTopic("numbers", PARTITIONS);
        kafka.createTopic("totals", 1);
        sqlResults = kafka.consumer(Map.of("auto.offset.reset", "earliest", "max.poll.records", "100000"));
        sqlResults.assign(List.of(new TopicPartition("totals", 0)));
        flink.awaitTaskManagers();
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable part : new AutoCloseable[] {flink, sqlResults, kafka, broker}) {
            if (part != null) {
                part.close();
            }
        }
    }

    @Test
    void jobsCountExactlyThroughACrashAndARescaleAndLeaveNothingBehind() throws Exception {
        write();
        List<String> jobs = submit(2, null, null);
        awaitExactTotals(flink.taskManagers());
        for (String job : jobs) {
            int before = flink.checkpoints(job, "completed");
            flink.eventually(
                    () -> assertThat(flink.checkpoints(job, "completed")).isGreaterThan(before));
        }

        write();
        int[] restores = {flink.checkpoints(jobs.get(0), "restored"), flink.checkpoints(jobs.get(1), "restored")};
        flink.taskManagers().get(0).close();
        Jvm survivor = flink.taskManagers().get(1);
        for (String job : jobs) {
            int before = restores[jobs.indexOf(job)];
            flink.eventually(
                    () -> assertThat(flink.checkpoints(job, "restored")).isGreaterThan(before));
        }
        write();
        awaitExactTotals(List.of(survivor));
        String jarSavepoint = flink.stopWithSavepoint(jobs.get(0));
        String sqlSavepoint = flink.stopWithSavepoint(jobs.get(1));

        // Flink's own Netty client thread inherits, and keeps, the class loader of the first job to read from another
        // TaskManager. So there, only the second submission can be held to account.
        Map<Jvm, List<String>> mayStay = Map.of(flink.jobManager(), List.of(), survivor, jobClasses(survivor));

        // A job that began again at the first record would now miss some.
        kafka.deleteRecords("numbers", 0, 1);
        write();
        jobs = submit(3, jarSavepoint, sqlSavepoint);
        awaitExactTotals(List.of(survivor));
        List<Jvm> processes = List.of(flink.jobManager(), survivor);
        for (Jvm process : processes) {
            assertThat(clientThreads(process)).isNotEmpty();
            assertThat(jobClasses(process))
                    .anyMatch(loaded -> !mayStay.get(process).contains(loaded));
        }
        for (String job : jobs) {
            assertThat(flink.sourceParallelism(job)).isEqualTo(3);
            flink.stopWithSavepoint(job);
        }
        // Once more, now that nothing can follow.
        awaitExactTotals(List.of(survivor));

        for (Jvm process : processes) {
            flink.eventually(() -> assertThat(clientThreads(process)).isEmpty());
            flink.eventually(() -> {
                process.diagnose("GC.run");
                assertThat(jobClasses(process)).isSubsetOf(mayStay.get(process));
            });
        }
    }

    /** Adds the next thousand numbers, which count from 1. */
    private void write() {
        kafka.produce(IntStream.rangeClosed(written + 1, written + 1_000)
                .mapToObj(n -> new ProducerRecord<byte[], byte[]>(
                        "numbers", n % PARTITIONS, null, TestKafka.bytes(String.valueOf(n))))
                .toList());
        written += 1_000;
    }

    /** Returns the ids of the jar's job and of the script's. */
    private List<String> submit(int parallelism, String jarSavepoint, String sqlSavepoint) throws Exception {
        List<String> run =
                new ArrayList<>(List.of("run", "-d", "-p", "" + parallelism, "-c", TotalsJob.class.getName()));
        if (jarSavepoint != null) {
            run.addAll(List.of("-s", jarSavepoint));
        }
        run.addAll(List.of(jobJar.toString(), "numbers", login("%s=%s", "\n")));
        String restore = sqlSavepoint == null ? "" : "SET 'execution.state-recovery.path' = '" + sqlSavepoint + "';";
        String script = SCRIPT.formatted(
                parallelism, restore, login("'properties.%s' = '%s'", ", "), broker.bootstrapServers());
        try (Jvm commandLine = flink.commandLine(run);
                Jvm sqlClient = flink.sqlClient(script)) {
            return List.of(FlinkCluster.submittedJob(commandLine), FlinkCluster.submittedJob(sqlClient));
        }
    }

    private String login(String format, String separator) {
        Map<String, String> properties = Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(Listener.SASL_PLAINTEXT),
                "default.api.timeout.ms",
                "60000", // for a starved machine
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "OAUTHBEARER",
                "sasl.jaas.config",
                OAUTH + ";",
                "sasl.login.callback.handler.class",
                TokenLogin.class.getName());
        return properties.entrySet().stream()
                .map(property -> format.formatted(property.getKey(), property.getValue()))
                .collect(joining(separator));
    }

    private void awaitExactTotals(List<Jvm> taskManagers) {
        String expected = written + "," + (long) written * (written + 1) / 2;
        flink.eventually(() -> {
            sqlResults.poll(Duration.ofMillis(100)).forEach(row -> lastSqlResult = new String(row.value(), UTF_8));
            assertThat(sqlResults.currentLag(new TopicPartition("totals", 0))).hasValue(0);
            assertThat(lastSqlResult).isEqualTo(expected);
            assertThat(taskManagers).map(ClusterTest::lastPrintedTotals).contains(expected);
        });
    }

    private static String lastPrintedTotals(Jvm taskManager) {
        String[] parts = taskManager.output().split("> totals ");
        return parts[parts.length - 1].lines().findFirst().orElse("");
    }

    private static List<String> clientThreads(Jvm process) throws IOException {
        return process.diagnose("Thread.print")
                .lines()
                .filter(line -> line.matches(CLIENT_THREAD))
                .toList();
    }

    /** A class stays loaded for as long as anything holds its loader. */
    private static List<String> jobClasses(Jvm process) throws IOException {
        return process.diagnose("VM.class_hierarchy")
                .lines()
                .filter(line -> line.contains(TotalsJob.Digits.class.getName()))
                .toList();
    }
}
