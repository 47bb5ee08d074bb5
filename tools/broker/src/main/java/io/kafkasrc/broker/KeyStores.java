package io.kafkasrc.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;

/**
 * A self-signed key for loopback, and a trust store that trusts only that key. Both are PKCS12 files.
 *
 * @param keyStore holds the key and its certificate
 * @param trustStore holds the certificate alone
 */
public record KeyStores(Path keyStore, Path trustStore) {
    /** Protects both stores. They guard nothing but a throw-away cluster. */
    public static final String PASSWORD = "store-secret";

    private static final String ALIAS = "kafka";

    /** Makes a new key, in {@code keystore.p12} and {@code truststore.p12} of the directory. */
    public static KeyStores generate(Path directory) {
        KeyStores stores = new KeyStores(directory.resolve("keystore.p12"), directory.resolve("truststore.p12"));
        try {
            Files.createDirectories(directory);
            stores.generateKey();
            stores.trustKey();
            return stores;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The Kafka properties that present the key. */
    public Map<String, String> keyProperties() {
        return properties("keystore", keyStore);
    }

    /** The Kafka properties that trust the key. */
    Map<String, String> trustProperties() {
        return properties("truststore", trustStore);
    }

    private static Map<String, String> properties(String kind, Path file) {
        String prefix = "ssl." + kind;
        return Map.of(
                prefix + ".location", file.toString(), prefix + ".password", PASSWORD, prefix + ".type", "PKCS12");
    }

    private void generateKey() throws IOException {
        Process keytool = new ProcessBuilder(List.of(
                        Jdk.program("keytool"),
                        "-J-XX:TieredStopAtLevel=1",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        ALIAS,
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "SAN=dns:localhost,ip:" + Loopback.HOST,
                        "-keystore",
                        keyStore.toString(),
                        "-storepass",
                        PASSWORD))
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + output);
        }
    }

    private void trustKey() throws IOException, GeneralSecurityException {
        KeyStore keys = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry(ALIAS, keys.getCertificate(ALIAS));
        try (OutputStream file = Files.newOutputStream(trustStore)) {
            trusted.store(file, PASSWORD.toCharArray());
        }
    }
}
