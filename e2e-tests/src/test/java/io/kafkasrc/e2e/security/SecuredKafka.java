package io.kafkasrc.e2e.security;

import static io.kafkasrc.broker.Topics.result;

import io.kafkasrc.broker.EmbeddedKafka;
import io.kafkasrc.broker.Listener;
import io.kafkasrc.broker.Loopback;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * One broker with every kind of listener, an authorizer and a Kerberos KDC. What has no ACL is open to all. The listener
 * behind the proxy demands a client certificate.
 */
final class SecuredKafka implements AutoCloseable {
    static final String PLAIN_MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule";
    static final String SCRAM_MODULE = "org.apache.kafka.common.security.scram.ScramLoginModule";
    static final String OAUTH_MODULE = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule";
    static final String KERBEROS_MODULE = "com.sun.security.auth.module.Krb5LoginModule";
    static final String REALM = "EXAMPLE.TEST";

    /** The KDC sets this in our own JVM. */
    private static final String KERBEROS_CONFIG = "java.security.krb5.conf";

    final Path directory = Files.createTempDirectory("kafkasrc-security-");
    final SimpleKdcServer kdc = new SimpleKdcServer();
    final EmbeddedKafka cluster;
    final TestKafka admin;

    /** Holds "a" and "b". */
    final String topic = "orders";

    /** Hands tests the one instance, which JUnit closes when they have all run. */
    static final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == SecuredKafka.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(SecuredKafka.class);
        }
    }

    SecuredKafka() throws IOException, KrbException {
        kdc.setWorkDir(directory.toFile());
        kdc.setKdcRealm(REALM);
        kdc.setKdcHost(Loopback.HOST);
        kdc.setKdcTcpPort(Loopback.freePort());
        kdc.setAllowUdp(false);
        kdc.init();
        kdc.start();
        String sasl = "listener.name.sasl_plaintext.";
        cluster = EmbeddedKafka.builder()
                .listeners(Listener.values())
                .config(
                        "listener.security.protocol.map",
                        "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:SSL,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL")
                .config("listener.name.proxied.ssl.client.auth", "required")
                .config(sasl + "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER,GSSAPI")
                .config(sasl + "scram-sha-256.connections.max.reauth.ms", "1000")
                .config(sasl + "oauthbearer.sasl.jaas.config", OAUTH_MODULE + " required;")
                .config(
                        sasl + "gssapi.sasl.jaas.config",
                        kerberosLogin("kafka/localhost", directory.resolve("broker.keytab"), "isInitiator=false"))
                .config("sasl.kerberos.service.name", "kafka")
                .systemProperty(KERBEROS_CONFIG, System.getProperty(KERBEROS_CONFIG))
                .config("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .config("super.users", "User:ANONYMOUS")
                .config("allow.everyone.if.no.acl.found", "true")
                .start();
        admin = new TestKafka(cluster.bootstrapServers());
        admin.createTopic(topic, 1);
        admin.produce(topic, 0, "a", "b");
    }

    static String login(String module, String user, String password) {
        return EmbeddedKafka.plainLogin(user, password).replace(PLAIN_MODULE, module);
    }

    /** Creates the principal, and returns the JAAS entry that logs in with its new keytab. */
    String kerberosLogin(String principal, Path keytab, String more) throws KrbException {
        kdc.createAndExportPrincipals(keytab.toFile(), principal + "@" + REALM);
        return "%s required useKeyTab=true storeKey=true keyTab=\"%s\" principal=\"%s@%s\" %s;"
                .formatted(KERBEROS_MODULE, keytab, principal, REALM, more);
    }

    Client client(Listener listener) {
        return new Client(cluster.clientProperties(listener)).reading(topic);
    }

    /** A client that knows the SASL port and the mechanism, and has no login yet. */
    Client sasl(String mechanism) {
        return client(Listener.SASL_PLAINTEXT).with("sasl.mechanism", mechanism).without("sasl.jaas.config");
    }

    Client clientBehindProxy() {
        return client(Listener.SSL)
                .with("bootstrap.servers", cluster.broker(0).proxy().address());
    }

    void setScramPassword(String user, String password) {
        for (ScramMechanism mechanism : List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)) {
            result(admin.admin()
                    .alterUserScramCredentials(List.of(
                            new UserScramCredentialUpsertion(user, new ScramCredentialInfo(mechanism, 4096), password)))
                    .all());
        }
        awaitMetadata();
    }

    /** A broker applies the metadata log in order, so once it shows a new topic it has every earlier change. */
    void awaitMetadata() {
        admin.newTopic("barrier", 1);
    }

    /** Closes a resource to everyone, but for one operation by one user. */
    void allowOnly(String user, AclOperation operation, ResourceType type, String name) {
        AclBinding binding = new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
        result(admin.admin().createAcls(List.of(binding)).all());
        awaitMetadata();
    }

    @Override
    public void close() throws KrbException, IOException {
        admin.close();
        cluster.close();
        kdc.stop();
        FileUtils.deleteDirectory(directory.toFile());
    }
}
