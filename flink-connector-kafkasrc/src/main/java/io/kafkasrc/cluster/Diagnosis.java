package io.kafkasrc.cluster;

import static java.util.stream.Collectors.joining;

import io.kafkasrc.cluster.Finding.Step;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.wire.Addresses;
import io.kafkasrc.wire.ReceiveBuffers;
import io.kafkasrc.wire.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.metrics.Metrics;

/**
 * Goes step by step through what a client must do to reach a cluster, and says where it ends. Left to itself, Kafka's
 * client retries most of these failures until it can say only that it timed out.
 */
public final class Diagnosis {
    /** After a request has timed out, little of a fresh start's ten seconds is left. */
    private static final Duration AFTER_TIMEOUT = Duration.ofSeconds(1);

    private static final int MAX_PROBES = 5;

    private final ClientSettings settings;
    private final Explanations explanations;
    private final Duration timeout;
    private final boolean everyBroker;
    private final List<Finding> findings = new ArrayList<>();

    private Diagnosis(ClientSettings settings, Duration timeout, boolean everyBroker) {
        this.settings = settings;
        this.explanations = new Explanations(settings);
        this.timeout = timeout;
        this.everyBroker = everyBroker;
    }

    /** The findings up to the first step that fails. The last step gives one for each broker. */
    public static List<Finding> examine(ClientSettings settings) {
        return new Diagnosis(settings, AdminHolder.timeout(settings), true).run();
    }

    /** Throws unless some broker can be reached at the address that it advertises. */
    static void requireContact(ClientSettings settings) {
        firstFailure(new Diagnosis(settings, AdminHolder.timeout(settings), false).run())
                .ifPresent(failure -> {
                    throw ClusterException.explained(failure.message(), failure.cause());
                });
    }

    /** The likely cause of {@code trouble}, and which setting to look at. */
    static String of(ClusterException trouble, ClientSettings settings) {
        if (trouble.isExplained()) {
            return String.valueOf(trouble.getMessage());
        }
        String servers = settings.bootstrapServers();
        Throwable cause = Optional.ofNullable(trouble.getCause()).orElse(trouble);
        if (trouble.isCausedBy(AuthenticationException.class)) {
            return new Explanations(settings).refused(servers, cause).message();
        }
        if (trouble.isCausedBy(AuthorizationException.class)) {
            return "Kafka at " + servers + " refused access: " + settings.explain(cause)
                    + " The source needs Describe and Read on its topics, and on its group if it has one.";
        }
        if (trouble.isCausedBy(org.apache.kafka.common.errors.TimeoutException.class)
                || trouble.isCausedBy(TimeoutException.class)) {
            return firstFailure(new Diagnosis(settings, AFTER_TIMEOUT, true).run())
                    .map(Finding::message)
                    .orElse("Kafka at " + servers + " can be reached, but a request timed out: "
                            + settings.explain(cause)
                            + " For a cluster that is only slow, raise 'default.api.timeout.ms'.");
        }
        return "Cannot use Kafka at " + servers + ": " + settings.explain(cause);
    }

    private static Optional<Finding> firstFailure(List<Finding> findings) {
        return findings.stream().filter(finding -> !finding.passed()).findFirst();
    }

    private List<Finding> run() {
        try (Metrics metrics = new Metrics()) {
            AbstractConfig config = settings.forFetching("probe");
            try (Transport transport = new Transport(config, metrics, ReceiveBuffers.UNPOOLED)) {
                findings.add(Finding.passed(Step.CREDENTIALS, "A client can be built from the properties."));
                contact(transport, Addresses.bootstrap(config), System.nanoTime() + timeout.toNanos());
            }
        } catch (InterruptException e) {
            throw e;
        } catch (KafkaException | IllegalArgumentException | SecurityException e) {
            fail(explanations.unusable(e).causedBy(settings.withoutSecrets(e)));
        }
        return findings;
    }

    private void contact(Transport transport, List<Node> bootstrap, long deadline) {
        Attempts attempts = Attempts.make(transport, bootstrap, List.of(), false, deadline);
        if (attempts.answers().isEmpty()) {
            fail(whyNoBootstrap(explain(attempts.failures())));
            return;
        }
        var answer = attempts.answers().entrySet().iterator().next();
        String address = Addresses.of(answer.getKey());
        findings.add(Finding.passed(Step.ADDRESS, address + " accepts connections."));
        findings.add(Finding.passed(Step.PROTOCOL, address + " speaks " + settings.securityProtocol() + "."));
        findings.add(Finding.passed(Step.LOGIN, address + " lets this client in."));
        Collection<Node> brokers = answer.getValue().brokers().values();
        if (everyBroker || brokers.stream().map(Addresses::of).noneMatch(address::equals)) {
            reachBrokers(Attempts.make(transport, List.copyOf(brokers), List.of(), everyBroker, deadline), address);
        }
    }

    private Finding whyNoBootstrap(List<Finding> failures) {
        // The address that got furthest says the most.
        Optional<Finding> furthest = failures.stream()
                .filter(failure -> failure.step() != Step.ADDRESS)
                .max(Comparator.comparing(Finding::step));
        String addresses = failures.isEmpty()
                ? settings.bootstrapServers() + " (no such host)"
                : failures.stream().map(Finding::message).collect(joining(", "));
        return furthest.orElse(Finding.failed(
                Step.ADDRESS,
                "Cannot connect to Kafka at " + addresses
                        + ". Check 'bootstrap.servers', and that the brokers are running."));
    }

    private void reachBrokers(Attempts attempts, String bootstrap) {
        attempts.answers()
                .keySet()
                .forEach(broker -> findings.add(Finding.passed(
                        Step.BROKERS, "Broker " + broker.id() + " answers at " + Addresses.of(broker) + ".")));
        if (!everyBroker && !attempts.answers().isEmpty()) {
            return;
        }
        for (Finding failure : explain(attempts.failures())) {
            String message = "Kafka at " + bootstrap + " answers, but advertises a broker "
                    + (failure.step() == Step.ADDRESS
                            ? "at " + failure.message() + ", which cannot be reached from here. Unless that broker is"
                                    + " down, correct its 'advertised.listeners', or the DNS and firewall between us."
                            : "that cannot be used (see its 'advertised.listeners'): " + failure.message());
            findings.add(Finding.failed(Step.BROKERS, message).causedBy(failure.cause()));
        }
    }

    /** Probes side by side, since each can take its whole time-out. */
    private List<Finding> explain(Map<Node, Exception> failures) {
        List<CompletableFuture<Finding>> explained = failures.entrySet().stream()
                .limit(MAX_PROBES)
                .map(failure -> CompletableFuture.supplyAsync(
                        () -> explain(failure.getKey(), failure.getValue()),
                        probe -> new Thread(probe, "kafkasrc-probe").start()))
                .toList();
        return explained.stream().map(CompletableFuture::join).toList();
    }

    private Finding explain(Node node, Exception failure) {
        if (failure instanceof AuthenticationException || failure instanceof UnsupportedVersionException) {
            return explanations.refused(Addresses.of(node), failure).causedBy(settings.withoutSecrets(failure));
        }
        return explanations.dropped(Addresses.of(node), PortProbe.of(node.host(), node.port()), failure);
    }

    /** Records {@code failure}, after the steps that it shows to have passed. */
    private void fail(Finding failure) {
        if (failure.step().compareTo(Step.ADDRESS) > 0) {
            findings.add(Finding.passed(Step.ADDRESS, "A bootstrap address accepts connections."));
        }
        if (failure.step().compareTo(Step.PROTOCOL) > 0) {
            findings.add(Finding.passed(Step.PROTOCOL, "It speaks " + settings.securityProtocol() + "."));
        }
        findings.add(failure);
    }
}
