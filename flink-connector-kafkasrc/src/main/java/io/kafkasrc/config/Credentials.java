package io.kafkasrc.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * What a client proves its identity with.
 *
 * @param login null without SASL, and when the JVM's own JAAS configuration applies
 * @param digests by setting, the content of each file that Kafka reads only when a client is built
 */
record Credentials(@Nullable Login login, Map<String, UUID> digests) {

    private static final Map<String, String> MECHANISM_BY_MODULE = Map.of(
            "org.apache.kafka.common.security.plain.PlainLoginModule", "PLAIN",
            "org.apache.kafka.common.security.scram.ScramLoginModule", "SCRAM-SHA-256 or SCRAM-SHA-512",
            "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule", "OAUTHBEARER");

    /** Looks only at what the security protocol uses, as Kafka does. */
    static Credentials of(ClientSettings settings, @Nullable Property jaas, boolean readFiles) {
        Login login = jaas != null && settings.usesSasl() ? login(jaas, settings) : null;
        return new Credentials(login, readFiles ? digests(settings, login) : Map.of());
    }

    private static @Nullable Login login(Property jaas, ClientSettings settings) {
        String text = jaas.value() instanceof Password hidden
                ? hidden.value()
                : jaas.value().toString();
        if (text.isBlank() && jaas.file() == null) {
            return null;
        }
        Login login;
        try {
            login = Login.parse(jaas.setting().equals(ClientFiles.JAAS_FILE) ? withSystemProperties(text) : text);
        } catch (IllegalArgumentException e) {
            throw jaas.refusal(SaslConfigs.SASL_JAAS_CONFIG, String.valueOf(e.getMessage()));
        }
        login = login.withModule(login.module().replace(ClientSettings.RELOCATION, ""));
        String mechanism = MECHANISM_BY_MODULE.get(login.module());
        if (mechanism != null && settings.get(SaslConfigs.SASL_MECHANISM).isEmpty()) {
            throw new IllegalArgumentException("The login uses " + login.module()
                    + ", but 'sasl.mechanism' is not set, which means Kerberos. Set it to " + mechanism + ".");
        }
        return login;
    }

    /** The JDK does this to a JAAS file, for paths such as {@code ${user.home}/client.keytab}. */
    private static String withSystemProperties(String text) {
        String expanded = text;
        for (String name : System.getProperties().stringPropertyNames()) {
            expanded = expanded.replace(
                    "${" + name + "}", System.getProperty(name, "").replace("\\", "\\\\"));
        }
        return expanded;
    }

    private static Map<String, UUID> digests(ClientSettings settings, @Nullable Login login) {
        Map<String, UUID> digests = new HashMap<>();
        if (settings.usesTls()) {
            // A plug-in may look for the stores elsewhere than on disk.
            boolean required =
                    settings.get(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG).isEmpty();
            for (String key :
                    List.of(SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG, SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG)) {
                settings.get(key).ifPresent(path -> addDigest(digests, key, path, required));
            }
        }
        if (login != null) {
            for (String option : List.of("keyTab", "ticketCache")) {
                Optional.ofNullable(login.options().get(option))
                        .ifPresent(path -> addDigest(digests, option, path, false));
            }
            for (String key : List.of(
                    SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL, "sasl.oauthbearer.assertion.private.key.file")) {
                settings.get(key)
                        .filter(place -> !place.startsWith("http"))
                        .ifPresent(place -> addDigest(digests, key, place.replaceFirst("^file:(//)?", ""), false));
            }
        }
        return digests;
    }

    private static void addDigest(Map<String, UUID> digests, String setting, String path, boolean required) {
        if (required || Files.isReadable(Path.of(path))) {
            digests.put(setting, UUID.nameUUIDFromBytes(LocalFiles.bytes(setting, Path.of(path))));
        }
    }

    Optional<String> loginText() {
        return Optional.ofNullable(login).map(Login::text);
    }

    @Override
    public String toString() {
        return "credentials";
    }
}
