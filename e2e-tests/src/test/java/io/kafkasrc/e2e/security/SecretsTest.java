package io.kafkasrc.e2e.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.broker.KeyStores;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.e2e.TestFlink;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A secret is planted in every place that takes one, and looked for in all that a job leaves behind. */
@ExtendWith({SecuredKafka.Resolver.class, TestFlink.class, NoSecretLogged.class})
class SecretsTest {
    private static final String MARK = NoSecretLogged.MARK;

    private final SecuredKafka kafka;
    private final Client everySecret;
    private final StreamExecutionEnvironment env = TestFlink.env(1);
    private final StreamTableEnvironment tables = StreamTableEnvironment.create(env);

    @TempDir
    Path directory;

    SecretsTest(SecuredKafka kafka) {
        this.kafka = kafka;
        everySecret = kafka.client(Listener.SASL_SSL)
                .with(kafka.cluster.keyStores().keyProperties())
                .with("ssl.key.password", KeyStores.PASSWORD)
                .with("sasl.oauthbearer.client.credentials.client.secret", "oauth-secret")
                .with("basic.auth.user.info", "registry:plug-in-secret");
    }

    @Test
    void secretsGivenDirectlyAreInNoDescriptionPlanLineageOrSavepoint() throws Exception {
        KafkaSource<String> source = everySecret.builder().build();
        tables.executeSql(everySecret.ddl("t", ""));
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "java").sinkTo(new DiscardingSink<>());
        tables.toDataStream(tables.from("t")).sinkTo(new DiscardingSink<>());

        assertThat(source + " " + source.getLineageVertex() + env.getExecutionPlan())
                .contains(everySecret.address())
                .doesNotContain(MARK);
        assertThat(tables.explainSql("SELECT * FROM t", ExplainDetail.JSON_EXECUTION_PLAN))
                .contains("TableSourceScan")
                .doesNotContain(MARK);
        // This is what files avoid, and it shows that the search can find a secret.
        assertThat(jobGraph()).contains(MARK);

        JobClient job = env.executeAsync();
        await().ignoreExceptions()
                .atMost(Duration.ofSeconds(40))
                .until(() -> savepoint(job).contains(kafka.topic));
        assertThat(savepoint(job)).contains(kafka.topic).doesNotContain(MARK);
    }

    @Test
    void secretsInFilesStayOutOfJobGraphAndCompiledPlanWhileATableIsReadAndWritten() throws Exception {
        String copy = kafka.admin.newTopic("copy", 1);
        Files.writeString(
                directory.resolve("jaas.conf"), everySecret.properties().get("sasl.jaas.config") + "\n");
        Files.writeString(directory.resolve("ssl.keystore.password"), KeyStores.PASSWORD + "\r\n");
        Files.writeString(directory.resolve("vault.properties"), "key=" + KeyStores.PASSWORD);
        Files.writeString(
                directory.resolve("client.properties"),
                everySecret
                        .without("sasl.jaas")
                        .without("ssl.keystore.password")
                        .with("config.providers", "file")
                        .with("config.providers.file.class", FileConfigProvider.class.getName())
                        .with("ssl.key.password", "${file:" + directory.resolve("vault.properties") + ":key}")
                        .asFile());
        String files =
                "'properties-file' = '%1$s/client.properties', 'properties-dir' = '%1$s', 'jaas-file' = '%1$s/jaas.conf'"
                        .formatted(directory);
        tables.executeSql(
                new Client(Map.of(), kafka.topic).ddl("t", files + ", 'scan.bounded.mode' = 'latest-offset'"));
        tables.executeSql(new Client(Map.of(), copy).ddl("u", files));
        String insert = "INSERT INTO u SELECT * FROM t";

        assertThat(tables.compilePlanSql(insert).asJsonString())
                .contains("client.properties")
                .doesNotContain(MARK);
        tables.createStatementSet().addInsertSql(insert).attachAsDataStream();
        assertThat(jobGraph()).contains("client.properties").doesNotContain(MARK);

        env.execute();
        assertThat(kafka.admin.endOffsets(copy).values()).containsExactly(2L);
    }

    @Test
    void writingIsRefusedWhereOnlyTheJobGraphCouldCarryTheSecret() throws Exception {
        Path file = Files.writeString(
                directory.resolve("jaas.conf"),
                "KafkaClient { " + everySecret.properties().get("sasl.jaas.config") + " };");
        tables.executeSql(everySecret.ddl("t", "'jaas-file' = '" + file + "'"));

        assertThat(ExceptionUtils.stringifyException(
                        catchThrowable(() -> tables.explainSql("INSERT INTO t VALUES ('x')"))))
                .contains(file.toString(), "one bare entry")
                .doesNotContain(MARK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sasl.jaas.config  | a.Module required password my-secret;  | is not a JAAS entry
            ssl.keystore.kye  | my-secret                              | Did you mean 'ssl.keystore.key'?
            bootstrap.servers | user:my-secret@localhost:9092          | must be host:port pairs
            """)
    void refusedTableShowsNoSecret(String key, String value, String message) {
        tables.executeSql(everySecret.with(key, value).ddl("t", ""));

        assertThat(ExceptionUtils.stringifyException(catchThrowable(() -> tables.explainSql("SELECT * FROM t"))))
                .contains(message)
                .doesNotContain(MARK);
    }

    private String jobGraph() throws IOException {
        return new String(
                InstantiationUtil.serializeObject(env.getStreamGraph(false).getJobGraph()), ISO_8859_1);
    }

    private String savepoint(JobClient job) throws Exception {
        String location = job.triggerSavepoint(directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        StringBuilder content = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of(URI.create(location)))) {
            for (Path file : files.toList()) {
                content.append(Files.readString(file, ISO_8859_1));
            }
        }
        return content.toString();
    }
}
