package io.kafkasrc.fetch;

import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.config.RefusalPatience;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.wire.Addresses;
import io.kafkasrc.wire.NoRoomException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what goes wrong with brokers without flooding, and decides when a refusal has gone on for too long. */
final class Troubles {
    private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);

    /** A refusal after so long without one is another incident: an address need not be asked again once one is over. */
    private static final Duration REFUSAL_LAPSE = Duration.ofMinutes(2);

    /** A subject that is no address and no topic. */
    private static final String SET_UP = "the client";

    private final LogThrottle throttle = new LogThrottle();
    private final Set<String> unreachable = new HashSet<>();
    private final Map<String, Refusal> refusals = new HashMap<>();
    private final FetchStats stats;
    private final Clock clock;
    private Function<Throwable, String> explain = Throwable::toString;
    private boolean suspectSettings;

    private record Refusal(RefusalPatience patience, long lastAt) {}

    Troubles(FetchStats stats, Clock clock) {
        this.stats = stats;
        this.clock = clock;
    }

    /** A connection or a request to {@code node} failed. Throws if retrying cannot help. */
    void failed(Node node, Exception cause) {
        if (cause instanceof NoRoomException) {
            return;
        }
        String address = Addresses.of(node);
        if (cause instanceof UnsupportedVersionException) {
            throw new SourceException(
                    "The broker at " + address + " is too old for this kafka-clients: " + cause.getMessage(), cause);
        }
        suspectSettings = true;
        unreachable.add(address);
        stats.unreachable(unreachable.size());
        if (cause instanceof AuthenticationException) {
            refused(
                    address,
                    "The broker at " + address + " refuses the connection: " + explain.apply(cause)
                            + " Check the credentials, and the 'ssl.*' and 'sasl.*' properties.");
        } else {
            warn(address, "Cannot reach the broker at " + address + ": " + cause.getMessage() + ".");
        }
    }

    /** No client could be built. Throws once that has lasted too long. */
    void cannotSetUp(String reason) {
        refused(SET_UP, "Cannot set up a Kafka client: " + reason);
    }

    /** A client was built from {@code settings}. */
    void setUp(ClientSettings settings) {
        refusals.remove(SET_UP);
        explain = settings::explain;
    }

    /** {@code node} answered. */
    void reached(Node node) {
        if (!unreachable.isEmpty() || !refusals.isEmpty()) {
            refusals.remove(Addresses.of(node));
            if (unreachable.remove(Addresses.of(node))) {
                stats.unreachable(unreachable.size());
                LOG.info("The broker at {} answers again.", Addresses.of(node));
            }
        }
    }

    /** Only these brokers are needed now; others no longer count as unreachable. */
    void needOnly(Collection<Node> nodes) {
        unreachable.retainAll(nodes.stream().map(Addresses::of).collect(Collectors.toSet()));
        stats.unreachable(unreachable.size());
    }

    /** A permission on {@code topic} is missing. Throws once that has lasted too long. */
    void denied(String topic, String permission) {
        refused(
                topic,
                "The broker denies the " + permission + " permission on topic '" + topic
                        + "'. Grant it to this client's principal.");
    }

    /** {@code topic} could be read. */
    void allowed(String topic) {
        refusals.remove(topic);
    }

    private void refused(String subject, String message) {
        long now = clock.relativeTimeMillis();
        Refusal earlier = refusals.get(subject);
        RefusalPatience patience = earlier != null && now - earlier.lastAt() < REFUSAL_LAPSE.toMillis()
                ? earlier.patience()
                : new RefusalPatience();
        refusals.put(subject, new Refusal(patience, now));
        if (patience.runsOutAt(now)) {
            throw new SourceException(message + " This was retried for " + RefusalPatience.MINUTES + " minutes.");
        }
        warn(subject, message);
    }

    void warn(String subject, String message) {
        if (throttle.due(subject, clock.relativeTimeMillis())) {
            LOG.warn("{} Retrying.", message);
        }
    }

    /** Whether something failed, since the last call, that changed credentials could mend. */
    boolean takeSuspicion() {
        boolean was = suspectSettings;
        suspectSettings = false;
        return was;
    }
}
