package io.kafkasrc.cluster;

import io.kafkasrc.config.ClientSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;

/** Works out why a cluster does not answer. Kafka's client says only that it timed out. */
final class Diagnosis {
    private static final int PROBE_MILLIS = 600;
    private static final int MAX_PROBES = 3;

    private Diagnosis() {}

    /** The likely cause of {@code trouble}, and which setting to look at. */
    static String of(ClusterException trouble, ClientSettings settings) {
        String cluster = "Kafka at " + settings.bootstrapServers();
        if (trouble.isCausedBy(SslAuthenticationException.class)) {
            return "The TLS handshake with " + cluster + " failed: " + rootMessage(trouble)
                    + " Check 'security.protocol' and the 'ssl.*' properties.";
        }
        if (trouble.isCausedBy(AuthenticationException.class)) {
            return cluster + " refused the login: " + rootMessage(trouble)
                    + " Check 'security.protocol', 'sasl.mechanism' and the credentials.";
        }
        if (trouble.isCausedBy(AuthorizationException.class)) {
            return cluster + " refused access: " + rootMessage(trouble)
                    + " The source needs Describe and Read on its topics, and on its group if it has one.";
        }
        if (trouble.isExplained()) {
            return String.valueOf(trouble.getMessage());
        }
        if (trouble.isCausedBy(TimeoutException.class)
                || trouble.isCausedBy(java.util.concurrent.TimeoutException.class)) {
            return ofSilence(cluster, settings);
        }
        return "Cannot use " + cluster + ": " + rootMessage(trouble);
    }

    private static String ofSilence(String cluster, ClientSettings settings) {
        List<String> failures = new ArrayList<>();
        for (String address : Arrays.stream(settings.bootstrapServers().split(","))
                .map(String::strip)
                .limit(MAX_PROBES)
                .toList()) {
            Optional<String> failure = probe(address);
            if (failure.isEmpty()) {
                String protocol = settings.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG)
                        .orElse(CommonClientConfigs.DEFAULT_SECURITY_PROTOCOL);
                return cluster + " did not answer in time, though " + address + " accepts connections."
                        + " Check that 'security.protocol', now " + protocol + ", is what that port expects,"
                        + " and that the addresses which the brokers advertise can be reached from here."
                        + " For a cluster that is only slow, raise 'default.api.timeout.ms'.";
            }
            failures.add(address + ": " + failure.get());
        }
        return "Cannot connect to Kafka (" + String.join("; ", failures)
                + "). Check 'bootstrap.servers', and that the brokers are running.";
    }

    /** Why no connection can be made to a bootstrap address, if none can. */
    private static Optional<String> probe(String address) {
        String host = Utils.getHost(address);
        Integer port = Utils.getPort(address);
        if (host == null || port == null) {
            return Optional.of("not of the form host:port");
        }
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), PROBE_MILLIS);
            return Optional.empty();
        } catch (IOException | IllegalArgumentException e) {
            return Optional.of(e.toString());
        }
    }

    private static String rootMessage(Throwable trouble) {
        Throwable root = ExceptionUtils.findThrowable(trouble, cause -> cause.getCause() == null)
                .orElse(trouble);
        String message = root.getMessage() == null ? root.toString() : root.getMessage();
        return message.endsWith(".") ? message : message + ".";
    }
}
