package io.kafkasrc.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.security.JaasContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientPropertiesTest {
    private static final String SERVERS = "bootstrap.servers=localhost:9092\n";
    private static final String JAAS = "sasl.jaas.config";
    private static final String SASL = SERVERS + "security.protocol=sasl_ssl\nsasl.mechanism=PLAIN\n";

    @TempDir
    Path directory;

    @Test
    void directoryBeatsGivenPropertiesWhichBeatTheFile() throws IOException {
        String file = write("client.properties", SERVERS + "client.id=file\ngroup.id=file\nclient.rack=file");
        write("client.rack", "dir\n");
        ClientFiles files = new ClientFiles(file, directory.toString(), List.of(), null);

        assertThat(new ClientProperties(Map.of("group.id", "given", "client.rack", "given"), files, null)
                        .load()
                        .asMap())
                .containsAllEntriesOf(Map.of("client.id", "file", "group.id", "given", "client.rack", "dir"));
    }

    @Test
    void keysPickFilesAndEachMustExist() throws IOException {
        write("bootstrap.servers", "localhost:9092");
        write("group.id", "unpicked");

        assertThat(fromDirectory("bootstrap.servers").groupId()).isEmpty();
        assertRefused(() -> fromDirectory("bootstrap.servers", "client.id"), "client.id", "does not exist");
    }

    @Test
    void mountedSecretIsReadThroughItsLinksAndWithoutItsKeyStores() throws IOException {
        Files.createDirectory(directory.resolve("..data"));
        write("..data/bootstrap.servers", "\uFEFF localhost:9092 \r\n\r\n");
        Files.createSymbolicLink(directory.resolve("bootstrap.servers"), Path.of("..data/bootstrap.servers"));
        Files.write(directory.resolve("keystore.p12"), new byte[] {(byte) 0xff, 0});
        write("tls.key", "not a property");
        write("ssl.keystore.key", "a property");

        assertThat(fromDirectory().asMap())
                .containsEntry("bootstrap.servers", "localhost:9092")
                .containsKey("ssl.keystore.key")
                .doesNotContainKeys("keystore.p12", "tls.key");
    }

    @Test
    void fileAsPeopleSaveItGivesTheSameSettings() throws IOException {
        String text = SASL + JAAS + "=a.Module required \\\n  password=\"pä€-secret\";";
        ClientSettings clean = fromFile(text);

        assertThat(clean.get(JAAS)).contains("a.Module required password=\"pä€-secret\";");
        assertThat(List.of(
                        "\uFEFF" + text,
                        text.replace("\n", "\r\n") + "\r\n",
                        text.replace("\n", "\r"),
                        text.replace("\n", " \t\n  "),
                        "# comment\n\n" + text.replace("=", " = ") + "\n\n",
                        text.replace("PLAIN", "plain")))
                .allSatisfy(variant -> assertThat(fromFile(variant)).isEqualTo(clean));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ssl.keystore.key=-----BEGIN KEY-----~MIIEvmy-secret~     | line 5 is not of the form name=value
            sasl.jaas.config=a.Module required~password="my-secret"; | ';' that ends the entry
            fetch.min.bytes=1\\~ssl.key.password=my-secret           | 'fetch.min.bytes' (from
            ssl.key.password=\\u-secret                              | broken \\u escape
            ssl_key_password=my-secret                               | Did you mean 'ssl.key.password'?
            interceptor.classes=a.B                                  | cannot work here
            value.deserializer=com.example.Decrypting                | cannot come from a file
            ssl.key.password=${file:/absent:key}                     | that 'config.providers' lists 'file'
            ssl.truststore.location=absent.p12                       | absent.p12 for 'ssl.truststore.location'
            """)
    void damagedFileIsRefusedWithoutItsSecret(String lines, String message) {
        assertRefused(() -> fromFile(SASL + lines.replace('~', '\n')), message);
    }

    @Test
    void fileInAnotherEncodingOrTooLargeIsRefused() throws IOException {
        Path file = Files.writeString(directory.resolve("utf16.properties"), SERVERS, UTF_16);

        assertRefused(() -> load(ClientFiles.NONE.withPropertiesFile(file.toString())), "Save it as UTF-8");
        assertRefused(() -> fromFile("#".repeat(2 << 20)), "larger than 1 MB");
    }

    @Test
    void settingsDifferOnlyOnceAFileThatTheyNameHasChanged() throws IOException {
        String text = SASL
                + "ssl.keystore.location=" + write("keys", "1")
                + "\nssl.truststore.location=" + write("trust", "1")
                + "\nssl.key.password=${dir:" + directory + ":password}\nconfig.providers=dir"
                + "\nconfig.providers.dir.class=" + ClientSettings.RELOCATION + DirectoryConfigProvider.class.getName()
                + "\n" + JAAS + "=a.Module required keyTab=\"" + write("keytab", "1") + "\";";
        write("password", "1");

        for (String name : List.of("keys", "trust", "password", "keytab")) {
            ClientSettings before = fromFile(text);
            write(name, "1");
            assertThat(fromFile(text)).isEqualTo(before);
            write(name, "2");
            assertThat(fromFile(text)).as(name).isNotEqualTo(before);
        }
    }

    @Test
    void newKeytabGivesKafkaANewLoginToCache() throws IOException {
        String text = SASL + JAAS + "=a.Module required keyTab=\"" + write("keytab", "1") + "\";";
        Object before = fromFile(text).forAdmin("a").get(JAAS);

        assertThat(fromFile(text).forProducer("b")).containsEntry(JAAS, before);
        write("keytab", "2");
        assertThat(fromFile(text).forAdmin("a").get(JAAS)).isNotEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pä ß€", "a\"b\\c", "semi;colon{}", "// /* # '", "${not:declared}", "12345", ""})
    void kafkaReadsFromAJaasFileThePasswordThatWasWritten(String password) throws IOException {
        String quoted = password.replace("\\", "\\\\").replace("\"", "\\\"");
        String jaas = write("jaas.conf", """
                Client { other.Module required password="other"; };
                /* ours */ KafkaClient {
                  %sa.Module REQUIRED // why
                  debug=true retries=3 password="%s";
                }""".formatted(ClientSettings.RELOCATION, quoted));
        ClientSettings settings =
                load(new ClientFiles(write("client.properties", SASL + JAAS + "=beaten"), null, List.of(), jaas));

        var entry = JaasContext.loadClientContext(settings.forFetching("test").values())
                .configurationEntries()
                .get(0);

        assertThat(entry.getLoginModuleName()).isEqualTo("a.Module");
        assertThat(entry.getOptions()).isEqualTo(Map.of("debug", "true", "retries", "3", "password", password));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.Module my-secret;                                 | 'required' after
            a.Module required password="my"-secret";            | name="value"
            a.Module required password="my-secret;              | ';' that ends the entry
            a.Module required password=“my-secret”;             | straight quotes
            KafkaServer { a.Module required p="my-secret"; };   | holds 0
            a.Module required; b.Module required p="my-secret"; | holds 2
            """)
    void malformedLoginIsRefusedWithoutItsSecret(String entry, String message) {
        assertRefused(() -> fromFile(SASL + JAAS + "=" + entry), message);
    }

    @Test
    void passwordLoginWithoutAMechanismNamesIt() {
        assertRefused(
                () -> fromFile(SERVERS + "security.protocol=SASL_SSL\n" + JAAS
                        + "=org.apache.kafka.common.security.scram.ScramLoginModule required;"),
                "'sasl.mechanism' is not set",
                "SCRAM-SHA-512");
    }

    @Test
    void secretThatAPlugInPutsIntoAnErrorIsBlankedOut() throws IOException {
        ClientSettings settings = fromFile(SASL + "oauth.client.secret=one-secret\n" + JAAS
                + "=a.Module required user=\"ann\" password=\"two-secret\";");
        Exception failure = new IllegalStateException("ann sent one-secret", new IOException("and two-secret"));

        assertThat(settings.explain(failure)).isEqualTo("ann sent [hidden]: and [hidden].");
        assertThat(ExceptionUtils.stringifyException(settings.withoutSecrets(failure)))
                .doesNotContain("-secret");
    }

    @ParameterizedTest
    @CsvSource({
        "sasl.mechanisms, sasl.mechanism",
        "BOOTSTRAP_SERVERS, bootstrap.servers",
        "request.timeout, request.timeout.ms",
        "properties.group.id, group.id",
        "ssl.key.password.txt, ssl.key.password",
        "secuirty.protocol, security.protocol"
    })
    void slipIsRefusedUnlessTheRealNameIsSetToo(String slip, String real) {
        assertRefused(() -> new ClientProperties(Map.of(slip, "1"), null), "Did you mean '" + real + "'?");
        assertThat(new ClientProperties(Map.of(slip, "1", real, "${env:VALUE}"), null).foreignNames())
                .containsExactly(slip);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ssl.keystore.file", "ssl.keystore.alias", "client.secret", "clientId", "max.retries"})
    void plugInsNameIsPassedOn(String name) {
        assertThat(PropertyNames.meant(name)).isEmpty();
    }

    /** An older client lacks some of today's names, and must not take them for slips. */
    @Test
    void noNameOfKafkasIsASlipForAnotherButPairsThatCameTogether() {
        Set<String> names = new HashSet<>(ConsumerConfig.configNames());
        names.addAll(ProducerConfig.configNames());
        names.addAll(AdminClientConfig.configNames());

        assertThat(names)
                .filteredOn(name -> PropertyNames.meant(
                                name,
                                names.stream()
                                        .filter(other -> !other.equals(name))
                                        .toList())
                        .isPresent())
                .allMatch(name ->
                        name.matches("(key|value)\\.(de)?serializer|fetch\\.m(in|ax)\\.bytes|.*\\.claim\\.(aud|sub)"));
    }

    private ClientSettings fromFile(String text) throws IOException {
        return load(ClientFiles.NONE.withPropertiesFile(write("client.properties", text)));
    }

    private ClientSettings fromDirectory(String... keys) {
        return load(ClientFiles.NONE.withPropertiesDir(directory.toString(), List.of(keys)));
    }

    private static ClientSettings load(ClientFiles files) {
        return new ClientProperties(Map.of(), files, null).load();
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private static void assertRefused(ThrowingCallable action, String... parts) {
        assertThatThrownBy(action)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(parts)
                .hasMessageNotContaining("-secret")
                .hasNoCause();
    }
}
