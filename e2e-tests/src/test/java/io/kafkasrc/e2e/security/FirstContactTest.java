package io.kafkasrc.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.broker.Loopback;
import io.kafkasrc.broker.TcpProxy;
import io.kafkasrc.broker.Topics;
import io.kafkasrc.cluster.Diagnosis;
import io.kafkasrc.cluster.Finding;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.e2e.CapturedLog;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fresh job with one wrong setting fails within ten seconds, names the cause, logs little and shows no secret. */
@ExtendWith({SecuredKafka.Resolver.class, TestFlink.class, NoSecretLogged.class})
class FirstContactTest {
    private static final int FEW_WARNINGS = 12;

    private final SecuredKafka kafka;

    @TempDir
    Path directory;

    FirstContactTest(SecuredKafka kafka) {
        this.kafka = kafka;
        TestFlink.cluster();
    }

    @Test
    void wrongPortIsNamed() {
        String nowhere = Loopback.address(Loopback.freePort());

        assertFails(
                kafka.client(Listener.SASL_SSL).with("bootstrap.servers", nowhere),
                "Cannot connect to Kafka at " + nowhere + " (connection refused)",
                "'bootstrap.servers'");
    }

    @Test
    void portThatNeverAnswersIsNamed() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getByName(Loopback.HOST))) {
            String address = Loopback.address(silent.getLocalPort());

            assertFails(
                    kafka.client(Listener.SASL_PLAINTEXT).with("bootstrap.servers", address),
                    address + " accepts connections but did not answer in time");
        }
    }

    @Test
    void oneDeadBootstrapAddressAmongSeveralDoesNoHarm() throws Exception {
        Client client = kafka.client(Listener.PLAINTEXT);
        String servers = Loopback.address(Loopback.freePort()) + ", " + client.address();

        assertThat(Client.readAll(client.with("bootstrap.servers", servers).builder()))
                .containsExactly("a", "b");
    }

    @Test
    void advertisedListenerThatCannotBeReachedIsNamed() {
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "0");
        String bound = Topics.result(
                        kafka.admin.admin().describeConfigs(List.of(broker)).all())
                .get(broker)
                .get("listeners")
                .value()
                .replaceFirst(".*PROXIED://([^,]*).*", "$1");
        TcpProxy advertised = kafka.cluster.broker(0).proxy();
        advertised.refuse();
        try {
            assertFails(
                    kafka.clientBehindProxy().with("bootstrap.servers", bound),
                    "Kafka at " + bound + " answers, but advertises a broker",
                    advertised.address(),
                    "'advertised.listeners'");
        } finally {
            advertised.heal();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PLAINTEXT | SSL            | expects TLS, but 'security.protocol' is PLAINTEXT. Set it to SSL or SASL_SSL
            PLAINTEXT | SASL_PLAINTEXT | expects a SASL login, but 'security.protocol' is PLAINTEXT. Set it to SASL_PLAINTEXT
            """)
    void wrongProtocolFailsTheJob(Listener client, Listener port, String message) {
        assertFails(kafka.client(client).with("bootstrap.servers", kafka.cluster.bootstrapServers(port)), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SSL            | PLAINTEXT      | does not use TLS, but 'security.protocol' is SSL
            SSL            | SASL_SSL       | but 'security.protocol' is SSL. Set it to SASL_SSL
            SASL_PLAINTEXT | PLAINTEXT      | does not expect a SASL login, but 'security.protocol' is SASL_PLAINTEXT
            SASL_PLAINTEXT | SASL_SSL       | expects TLS, but 'security.protocol' is SASL_PLAINTEXT. Set it to SASL_SSL
            SASL_SSL       | SASL_PLAINTEXT | does not use TLS, but 'security.protocol' is SASL_SSL
            """)
    void everyOtherWrongProtocolIsDiagnosed(Listener client, Listener port, String message) {
        assertDiagnosed(
                kafka.client(client).with("bootstrap.servers", kafka.cluster.bootstrapServers(port)),
                Finding.Step.PROTOCOL,
                message);
    }

    @Test
    void portOfAnotherServiceIsDiagnosed() throws Exception {
        String flinksWebInterface =
                Loopback.address(TestFlink.cluster().getRestAddress().get().getPort());

        assertDiagnosed(
                kafka.client(Listener.PLAINTEXT).with("bootstrap.servers", flinksWebInterface),
                Finding.Step.PROTOCOL,
                flinksWebInterface + " is not a Kafka broker");
    }

    @Test
    void untrustedCertificateNamesTheTrustStore() {
        assertFails(kafka.client(Listener.SASL_SSL).without("ssl."), "is not trusted", "'ssl.truststore.location'");
    }

    @Test
    void missingClientCertificateIsDiagnosed() {
        Finding failure = examine(kafka.client(Listener.SSL).without("ssl.keystore"));

        assertThat(failure.message()).contains("client certificate", "'ssl.keystore.location'");
    }

    @Test
    void wrongPasswordIsARefusedLogin() {
        assertFails(
                kafka.sasl("PLAIN").with("sasl.jaas.config", EmbeddedKafka.plainLogin("reader", "wrong-secret")),
                "refused the login",
                "Invalid username or password");
    }

    @Test
    void mechanismThatIsNotEnabledListsThoseThatAre() {
        Client client = TokenHandler.client(kafka, TokenHandler.CLIENT_SECRET)
                .with(kafka.client(Listener.SASL_SSL).without("sasl.").properties());

        assertDiagnosed(client, Finding.Step.LOGIN, "SCRAM-SHA-512", "Set 'sasl.mechanism'");
    }

    @Test
    void credentialsThatCannotBeUsedAreDiagnosedBeforeAnyConnection() {
        Finding.Step step = Finding.Step.CREDENTIALS;
        assertDiagnosed(
                kafka.client(Listener.SSL).with("ssl.keystore.password", "wrong-secret"),
                step,
                "keystore.p12",
                "password");
        assertDiagnosed(kafka.sasl("PLAIN"), step, "needs a login: set 'sasl.jaas.config' or 'jaas-file'");
        assertDiagnosed(TokenHandler.client(kafka, "wrong-secret"), step, "does not know this client");
        assertDiagnosed(
                TokenHandler.client(kafka, "any-secret").with("sasl.login.callback.handler.class", "com.example.Gone"),
                step,
                "com.example.Gone",
                "put its jar beside");
        assertDiagnosed(
                kafka.sasl("PLAIN").with("sasl.jaas.config", SecuredKafka.login("com.example.Gone", "u", "any-secret")),
                step,
                "com.example.Gone",
                "put its jar beside");
    }

    @ParameterizedTest
    @CsvSource({"someone, READ, Describe", "reader, DESCRIBE, Read"})
    void missingPermissionOnATopicIsNamed(String user, AclOperation granted, String missing) {
        String topic = kafka.admin.newTopic("guarded", 1);
        kafka.allowOnly(user, granted, ResourceType.TOPIC, topic);

        assertFails(
                kafka.client(Listener.SASL_PLAINTEXT).reading(topic),
                "denies the " + missing + " permission on topic '" + topic + "'");
    }

    @Test
    void missingPermissionOnTheGroupIsNamed() {
        String group = TestKafka.uniqueName("guarded");
        kafka.allowOnly("someone", AclOperation.READ, ResourceType.GROUP, group);

        assertFails(
                kafka.client(Listener.SASL_PLAINTEXT)
                        .builder()
                        .setGroupId(group)
                        .setStartingOffsets(OffsetsInitializer.committedOffsets()),
                "denies the Read permission on group '" + group + "'");
    }

    @Test
    void mistypedTopicGivesTheNearestName() {
        assertFails(kafka.client(Listener.SASL_SSL).reading("ordres"), "'ordres'", "Did you mean 'orders'?");
    }

    @Test
    void mistypedPropertyInAFileGivesTheFileAndTheNearestName() throws IOException {
        Path file = Files.writeString(directory.resolve("client.properties"), "ssl.key.pasword=key-secret");

        assertFails(
                kafka.client(Listener.SSL).builder().setPropertiesFile(file.toString()),
                file.toString(),
                "Did you mean 'ssl.key.password'?");
    }

    @Test
    void missingFileNamesThePathAndTheMachine() throws IOException {
        Path file = directory.resolve("absent.conf");

        assertFails(
                kafka.sasl("PLAIN").builder().setJaasFile(file.toString()),
                file + " for 'jaas-file' on the machine "
                        + InetAddress.getLocalHost().getHostName(),
                "does not exist");
    }

    @Test
    void healthyClusterPassesEveryStep() {
        List<Finding> findings = Diagnosis.examine(
                new ClientProperties(kafka.client(Listener.SASL_SSL).properties(), null).load());

        assertThat(findings).allMatch(Finding::passed).map(Finding::step).containsExactly(Finding.Step.values());
    }

    private static void assertFails(Client client, String... parts) {
        assertFails(client.builder(), parts);
    }

    private static void assertFails(KafkaSourceBuilder<String> builder, String... parts) {
        try (CapturedLog log = new CapturedLog()) {
            long began = System.nanoTime();
            Throwable failure = catchThrowable(() -> Client.readAll(builder));
            Duration taken = Duration.ofNanos(System.nanoTime() - began);

            assertThat(ExceptionUtils.stringifyException(failure))
                    .contains(parts)
                    .doesNotContain(NoSecretLogged.MARK);
            assertThat(taken).isLessThan(Duration.ofSeconds(10));
            assertThat(log.lines())
                    .filteredOn(line -> line.startsWith("WARN") || line.startsWith("ERROR"))
                    .hasSizeLessThanOrEqualTo(FEW_WARNINGS);
        }
    }

    private static void assertDiagnosed(Client client, Finding.Step step, String... parts) {
        Finding failure = examine(client);
        assertThat(failure.message()).contains(parts);
        assertThat(failure.step()).isEqualTo(step);
    }

    private static Finding examine(Client client) {
        List<Finding> findings = Diagnosis.examine(new ClientProperties(client.properties(), null).load());
        Finding last = findings.get(findings.size() - 1);
        assertThat(last.passed()).isFalse();
        assertThat(last.message() + ExceptionUtils.stringifyException(last.cause()))
                .doesNotContain(NoSecretLogged.MARK);
        return last;
    }
}
