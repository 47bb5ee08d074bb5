package io.kafkasrc.broker;

/** A way to reach the embedded brokers. Each has a port of its own on every broker. */
public enum Listener {
    /** Always present. Brokers also use it among themselves. */
    PLAINTEXT("PLAINTEXT"),
    /** Plain text, advertised at the address of a {@link TcpProxy} in front of each broker. */
    PROXIED("PLAINTEXT"),
    /** TLS that demands a client certificate. */
    SSL("SSL"),
    /** SASL with the mechanisms PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512. */
    SASL_PLAINTEXT("SASL_PLAINTEXT"),
    /** The same mechanisms over TLS. */
    SASL_SSL("SASL_SSL");

    private final String protocol;

    Listener(String protocol) {
        this.protocol = protocol;
    }

    /** The value of {@code security.protocol}. */
    String protocol() {
        return protocol;
    }

    boolean usesTls() {
        return protocol.endsWith("SSL");
    }

    boolean usesSasl() {
        return protocol.startsWith("SASL");
    }
}
