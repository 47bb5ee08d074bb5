package io.kafkasrc.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.KafkaSource;
import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.KeyStores;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.e2e.Collected;
import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Every way to log in, and every place that credentials can come from, against a real broker. */
@ExtendWith({SecuredKafka.Resolver.class, TestFlink.class, NoSecretLogged.class})
class LoginsTest {
    private static final String PASSWORD = "pä ß\"\\;#$€-secret";

    private final SecuredKafka kafka;

    @TempDir
    Path directory;

    LoginsTest(SecuredKafka kafka) {
        this.kafka = kafka;
    }

    @Test
    void examplesOfTheManualLogInWithPlainOverTls() throws Exception {
        Files.copy(kafka.cluster.keyStores().trustStore(), directory.resolve("truststore.p12"));
        Files.writeString(directory.resolve("truststore-password"), KeyStores.PASSWORD + "\n");
        ManualPage page = new ManualPage(ManualPage.at("docs/security.md")
                .text()
                .replace("/etc/kafka", directory.toString())
                .replace("kafka.example.com:9093", kafka.cluster.bootstrapServers(Listener.SASL_SSL)));
        assertThat(page.blocks("sql")).hasSize(1);
        assertThat(page.blocks("properties")).hasSize(2);
        // The later example sets the trust store's password again, through a config provider.
        Files.writeString(directory.resolve("client.properties"), String.join("", page.blocks("properties")));
        StreamTableEnvironment tables = TestFlink.streamingTables(1);
        tables.executeSql(page.blocks("sql").get(0));

        assertThat(Collected.all(tables, "SELECT * FROM orders /*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */"))
                .containsExactly(Row.of("a"), Row.of("b"));
    }

    @Test
    void apachesRelocatedClassNamesLogIn() throws Exception {
        String kafkaSecurity = "org.apache.flink.kafka.shaded.org.apache.kafka.common.security.";
        assertReads(kafka.sasl("plain")
                .with(
                        "sasl.jaas.config",
                        SecuredKafka.login(
                                kafkaSecurity + "plain.PlainLoginModule", EmbeddedKafka.USER, EmbeddedKafka.PASSWORD))
                .with("sasl.client.callback.handler.class", kafkaSecurity + "authenticator.SaslClientCallbackHandler")
                .builder());
    }

    @Test
    void mutualTlsLogsInWithEverythingInAPropertiesFileSavedOnWindows() throws Exception {
        String text = "\uFEFF" + kafka.client(Listener.SSL).asFile().replace("\n", " \r\n");
        Path file = Files.writeString(directory.resolve("client.properties"), text);

        assertReads(new Client(Map.of(), kafka.topic).builder().setPropertiesFile(file.toString()));
    }

    @Test
    void mutualTlsLogsInWithPemFilesInADirectory() throws Exception {
        char[] password = KeyStores.PASSWORD.toCharArray();
        KeyStore keys =
                KeyStore.getInstance(kafka.cluster.keyStores().keyStore().toFile(), password);
        String alias = keys.aliases().nextElement();
        String certificate = pem("CERTIFICATE", keys.getCertificate(alias).getEncoded());
        Files.writeString(
                directory.resolve("ssl.keystore.key"),
                pem("PRIVATE KEY", keys.getKey(alias, password).getEncoded()));
        Files.writeString(directory.resolve("ssl.keystore.certificate.chain"), certificate);
        Files.writeString(directory.resolve("ssl.truststore.certificates"), certificate);

        assertReads(kafka.client(Listener.SSL)
                .without("ssl.")
                .with(Map.of("ssl.keystore.type", "pem", "ssl.truststore.type", "PEM"))
                .builder()
                .setPropertiesDir(directory.toString()));
    }

    @Test
    void twoSourcesInOneJobLogInWithScramAsTwoUsersFromTheirOwnJaasFiles() throws Exception {
        StreamExecutionEnvironment env = TestFlink.env(1);

        assertThat(Collected.all(env.fromSource(scram("ann", "SCRAM-SHA-256"), WatermarkStrategy.noWatermarks(), "ann")
                        .union(env.fromSource(scram("bob", "SCRAM-SHA-512"), WatermarkStrategy.noWatermarks(), "bob"))))
                .containsExactlyInAnyOrder("ann", "bob");
        assertThat(System.getProperty("java.security.auth.login.config")).isNull();
    }

    private KafkaSource<String> scram(String user, String mechanism) throws IOException {
        String topic = kafka.admin.newTopic(user, 1);
        kafka.admin.produce(topic, 0, user);
        kafka.setScramPassword(user, PASSWORD);
        kafka.allowOnly(user, AclOperation.READ, ResourceType.TOPIC, topic);
        Path file = Files.writeString(
                directory.resolve(user + ".conf"),
                "KafkaClient {\r\n  " + SecuredKafka.login(SecuredKafka.SCRAM_MODULE, user, PASSWORD) + "\r\n};\r\n");
        return kafka.sasl(mechanism)
                .reading(topic)
                .builder()
                .setJaasFile(file.toString())
                .setBounded(OffsetsInitializer.latest())
                .build();
    }

    @Test
    void oauthBearerLogsInThroughACallbackHandler() throws Exception {
        assertReads(TokenHandler.client(kafka, TokenHandler.CLIENT_SECRET).builder());
    }

    @Test
    void kerberosLogsInWithAKeytab() throws Exception {
        assertReads(kafka.sasl("GSSAPI")
                .with("sasl.kerberos.service.name", "kafka")
                .with("sasl.jaas.config", kafka.kerberosLogin("carol", directory.resolve("carol.keytab"), ""))
                .builder());
    }

    @Test
    void tableStartsAtAndCommitsToAGroupThatOnlyItsFilesName() throws Exception {
        String group = TestKafka.uniqueName("group");
        kafka.admin.commit(group, kafka.topic, 0, 1);
        StreamExecutionEnvironment env = TestFlink.env(1).enableCheckpointing(100);
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql(new Client(Map.of("sasl.mechanism", "PLAIN", "group.id", "beaten"), kafka.topic)
                .ddl("t", """
                        'properties-file' = '%1$s/client.properties', 'jaas-file' = '%1$s/jaas.conf',
                        'properties-dir' = '%1$s', 'properties-dir.keys' = 'group.id'""".formatted(directory)));
        // The query is planned before the files exist, as on a machine that lacks them.
        Collected<Row> rows = Collected.from(tables.toDataStream(tables.sqlQuery("SELECT v FROM t")));
        Client client = kafka.client(Listener.SASL_SSL);
        Files.writeString(
                directory.resolve("client.properties"),
                client.without("sasl.").with("sasl.mechanism", "GSSAPI").asFile());
        Files.writeString(directory.resolve("jaas.conf"), client.properties().get("sasl.jaas.config"));
        Files.writeString(directory.resolve("group.id"), group + "\n");

        env.executeAsync();

        await().atMost(Duration.ofMinutes(1)).until(rows::values, List.of(Row.of("b"))::equals);
        await().untilAsserted(() ->
                assertThat(kafka.admin.committedOffsets(group).values()).containsExactly(2L));
    }

    private static void assertReads(KafkaSourceBuilder<String> builder) throws Exception {
        assertThat(Client.readAll(builder)).containsExactly("a", "b");
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der));
    }
}
