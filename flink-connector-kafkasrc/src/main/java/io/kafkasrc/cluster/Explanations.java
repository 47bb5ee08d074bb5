package io.kafkasrc.cluster;

import static io.kafkasrc.cluster.Finding.failed;

import io.kafkasrc.cluster.Finding.Step;
import io.kafkasrc.cluster.PortProbe.Port;
import io.kafkasrc.config.ClientSettings;
import java.security.cert.CertificateException;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Puts a failure to reach a broker into words: the cause, and the setting that mends it. */
record Explanations(ClientSettings settings) {

    /** No client could be built. */
    Finding unusable(Throwable failure) {
        String reason = settings.explain(failure);
        String advice;
        if (reason.contains("JAAS configuration") && !has(SaslConfigs.SASL_JAAS_CONFIG)) {
            advice = "'security.protocol' is " + settings.securityProtocol()
                    + ", which needs a login: set 'sasl.jaas.config' or 'jaas-file'.";
        } else if (reason.contains("could not be found") || reason.contains("No LoginModule")) {
            advice = "Check the name of the class, and put its jar beside the connector's.";
        } else if (reason.toLowerCase(Locale.ROOT).matches("(?s).*(key ?store|pem ).*")) {
            advice = "Check the store's type and password in the 'ssl.*' properties.";
        } else {
            advice = "Check the 'sasl.*' and 'ssl.*' properties, and any service that the login goes to.";
        }
        return failed(Step.CREDENTIALS, "Cannot set up a Kafka client: " + reason + " " + advice);
    }

    /** The broker at {@code address}, or TLS, ended the connection and said why. */
    Finding refused(String address, Throwable failure) {
        String reason = settings.explain(failure);
        if (is(failure, UnsupportedVersionException.class)) {
            return failed(
                    Step.PROTOCOL,
                    address + " does not serve this client: " + reason
                            + " It is a controller's port, or a broker that is too old. Check 'bootstrap.servers'.");
        }
        if (is(failure, SslAuthenticationException.class)) {
            return handshake(address, failure, reason);
        }
        if (is(failure, IllegalSaslStateException.class)) {
            return wrongProtocol(address, "does not expect a SASL login", settings.usesTls() ? "SSL" : "PLAINTEXT");
        }
        return failed(
                Step.LOGIN,
                "Kafka at " + address + " refused the login: " + reason
                        + (is(failure, UnsupportedSaslMechanismException.class)
                                ? " Set 'sasl.mechanism' to one that is enabled."
                                : " Check the credentials in 'sasl.jaas.config' or 'jaas-file', and 'sasl.mechanism'."));
    }

    private Finding handshake(String address, Throwable failure, String reason) {
        if (reason.matches("(?s).*No (subject alternative|name matching).*")) {
            return failed(
                    Step.PROTOCOL,
                    "The certificate of " + address + " is for another name: " + reason
                            + " Put a name that the certificate has into 'bootstrap.servers'.");
        }
        if (is(failure, CertificateException.class)) {
            return failed(
                    Step.PROTOCOL,
                    "The certificate of " + address + " is not trusted: " + reason + " Give the certificate of its"
                            + " authority in 'ssl.truststore.location' or 'ssl.truststore.certificates'.");
        }
        if (reason.contains("certificate") || reason.contains("unknown_ca")) {
            return clientCertificate(address + " ended the TLS handshake: " + reason);
        }
        return failed(
                Step.PROTOCOL,
                "The TLS handshake with " + address + " failed: " + reason
                        + " Check 'security.protocol' and the 'ssl.*' properties.");
    }

    /** The connection to {@code address} failed or timed out, and a probe found {@code port} there. */
    Finding dropped(String address, Port port, Throwable failure) {
        return switch (port) {
            case UNKNOWN_HOST -> failed(Step.ADDRESS, address + " (no such host)");
            case REFUSED -> failed(Step.ADDRESS, address + " (connection refused)");
            case UNREACHABLE -> failed(Step.ADDRESS, address + " (no route, or a firewall drops the packets)");
            case HANGS_UP ->
                failed(
                        Step.PROTOCOL,
                        address + " accepts connections and closes them unanswered, as a proxy with no broker behind"
                                + " it does. Check 'bootstrap.servers', and that the brokers are running.");
            case OTHER_SERVICE ->
                failed(Step.PROTOCOL, address + " is not a Kafka broker. Check the port in 'bootstrap.servers'.");
            case SILENT -> slow(address);
            case TLS ->
                settings.usesTls()
                        ? hungUp(address, failure)
                        : wrongProtocol(address, "expects TLS", settings.usesSasl() ? "SASL_SSL" : "SSL or SASL_SSL");
            case PLAIN_KAFKA ->
                settings.usesTls()
                        ? wrongProtocol(address, "does not use TLS", "PLAINTEXT or SASL_PLAINTEXT")
                        : hungUp(address, failure);
        };
    }

    /** The port and the client agree on TLS. A broker hangs up without a word on a client that has not logged in. */
    private Finding hungUp(String address, Throwable failure) {
        if (failure instanceof TimeoutException) {
            return slow(address);
        }
        if (settings.usesSasl()) {
            return failed(
                    Step.LOGIN,
                    "Kafka at " + address + " closed the connection during the login. Check 'sasl.mechanism', the"
                            + " credentials, and whether the port wants a client certificate. The broker's log has the reason.");
        }
        return wrongProtocol(
                address,
                settings.usesTls()
                        ? "hangs up after the TLS handshake, so it expects a SASL login (or another client certificate"
                                + " in 'ssl.keystore.location')"
                        : "hangs up on a client that has not logged in, so it expects a SASL login",
                (settings.usesTls() ? "SASL_SSL" : "SASL_PLAINTEXT")
                        + ", with 'sasl.mechanism' and 'sasl.jaas.config' or 'jaas-file'");
    }

    private Finding clientCertificate(String preface) {
        boolean hasOne = has(SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG) || has(SslConfigs.SSL_KEYSTORE_KEY_CONFIG);
        return failed(
                Step.LOGIN,
                preface
                        + (hasOne
                                ? " It does not accept the client certificate. Check 'ssl.keystore.location'."
                                : " It wants a client certificate. Set 'ssl.keystore.location' and its password."));
    }

    private Finding wrongProtocol(String address, String observation, String right) {
        return failed(
                Step.PROTOCOL,
                "Kafka at " + address + " " + observation + ", but 'security.protocol' is "
                        + settings.securityProtocol() + ". Set it to " + right + ", or use another port.");
    }

    private static Finding slow(String address) {
        return failed(
                Step.PROTOCOL,
                address + " accepts connections but did not answer in time. Check that it is a Kafka broker."
                        + " For a cluster that is only slow, raise 'default.api.timeout.ms'.");
    }

    private boolean has(String property) {
        return settings.get(property).isPresent();
    }

    private static boolean is(Throwable failure, Class<? extends Throwable> type) {
        return ExceptionUtils.findThrowable(failure, type).isPresent();
    }
}
