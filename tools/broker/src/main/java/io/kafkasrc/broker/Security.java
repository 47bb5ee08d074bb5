package io.kafkasrc.broker;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Both ends of each listener's security settings. */
record Security(@Nullable KeyStores generatedStores, Map<String, String> passwords) {
    private static final String PLAIN_MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String SCRAM_LOGIN = "org.apache.kafka.common.security.scram.ScramLoginModule required;";

    static String plainLogin(String user, String password) {
        return PLAIN_MODULE + "username=" + quote(user) + " password=" + quote(password) + ";";
    }

    KeyStores stores() {
        if (generatedStores == null) {
            throw new IllegalStateException("No listener uses TLS. Add one with Builder.listeners().");
        }
        return generatedStores;
    }

    Map<String, String> brokerProperties(Listener listener) {
        String prefix = "listener.name." + listener.name().toLowerCase(Locale.ROOT) + ".";
        Map<String, String> properties = new HashMap<>();
        if (listener.usesTls()) {
            properties.putAll(stores().keyProperties());
            properties.putAll(stores().trustProperties());
        }
        if (listener == Listener.SSL) {
            properties.put(prefix + "ssl.client.auth", "required");
        }
        if (listener.usesSasl()) {
            String users = passwords.entrySet().stream()
                    .map(user -> "user_" + user.getKey() + "=" + quote(user.getValue()))
                    .collect(joining(" "));
            properties.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512");
            properties.put(prefix + "plain.sasl.jaas.config", PLAIN_MODULE + users + ";");
            properties.put(prefix + "scram-sha-256.sasl.jaas.config", SCRAM_LOGIN);
            properties.put(prefix + "scram-sha-512.sasl.jaas.config", SCRAM_LOGIN);
        }
        return properties;
    }

    Map<String, String> clientProperties(Listener listener) {
        Map<String, String> properties = new HashMap<>();
        properties.put("security.protocol", listener.protocol());
        if (listener.usesTls()) {
            properties.putAll(stores().trustProperties());
        }
        if (listener == Listener.SSL) {
            properties.putAll(stores().keyProperties());
        }
        if (listener.usesSasl()) {
            properties.put("sasl.mechanism", "PLAIN");
            properties.put("sasl.jaas.config", plainLogin(EmbeddedKafka.USER, EmbeddedKafka.PASSWORD));
        }
        return properties;
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
