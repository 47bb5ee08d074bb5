package io.kafkasrc.fetch;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.wire.Addresses;
import io.kafkasrc.wire.ClusterLayout;
import io.kafkasrc.wire.Transport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.jspecify.annotations.Nullable;

/**
 * Asks some broker for metadata, when it is wanted and when it has grown old. It has connections of its own, so that a
 * question never queues behind a fetch that a broker is holding. Times are relative milliseconds.
 */
final class LeaderLookup {
    private static final long MAX_RETRY_MILLIS = 1000;
    private static final long FIRST_PATIENCE_MILLIS = 2000;
    private static final long MAX_PATIENCE_MILLIS = 64_000;

    /** Keeps these connections' node ids apart from the brokers' own and from the bootstrap list's, which are negative. */
    private static final int ID_BASE = Integer.MAX_VALUE;

    private final Transport transport;
    private final AbstractConfig config;
    private final FetchOptions options;
    private final Troubles troubles;
    private final Deque<Node> candidates = new ArrayDeque<>();
    private Collection<Node> brokers = List.of();

    private boolean wanted = true;
    private boolean inFlight;
    private long askedAt;
    private long polledAt;
    private long notBefore = Long.MIN_VALUE;
    private long retryMillis;
    private @Nullable Long tryingSince;
    private long patience = FIRST_PATIENCE_MILLIS;

    LeaderLookup(Transport transport, AbstractConfig config, FetchOptions options, Troubles troubles) {
        this.transport = transport;
        this.config = config;
        this.options = options;
        this.troubles = troubles;
    }

    /** Asks for fresh metadata as soon as the back-off allows. */
    void request() {
        wanted = true;
    }

    /** Whether it has something to do that no network event will wake it for. */
    boolean isBusy() {
        return wanted || inFlight;
    }

    /** Takes the next step, if one is due. */
    void poll(long now, Supplier<List<String>> topics, Consumer<ClusterLayout> onAnswer) {
        polledAt = now;
        wanted |= now - askedAt >= options.metadataMaxAgeMillis();
        if (!isBusy() || (!inFlight && now < notBefore)) {
            return;
        }
        if (candidates.isEmpty() && !refill()) {
            notBefore = now + MAX_RETRY_MILLIS;
            return;
        }
        Node node = candidates.element();
        if (tryingSince == null) {
            tryingSince = now;
        } else if (now - tryingSince > patience) {
            // The request time-out is far longer than it takes to ask another broker. But all of them may be slow.
            patience = Math.min(MAX_PATIENCE_MILLIS, 2 * patience);
            transport.disconnect(node);
            if (!inFlight) {
                failed(node, new TimeoutException("no connection was made in time"));
            }
            return;
        }
        if (!inFlight && transport.ready(node, cause -> failed(node, cause))) {
            ask(node, topics.get(), onAnswer, now);
        }
    }

    private void ask(Node node, List<String> topics, Consumer<ClusterLayout> onAnswer, long now) {
        long began = requireNonNull(tryingSince);
        boolean again = now - askedAt < 2 * MAX_RETRY_MILLIS;
        retryMillis = again ? Math.max(options.retryMillis(), Math.min(MAX_RETRY_MILLIS, 2 * retryMillis)) : 0;
        notBefore = now + retryMillis;
        askedAt = now;
        wanted = false;
        inFlight = true;
        transport.describe(
                node,
                topics,
                layout -> {
                    inFlight = false;
                    tryingSince = null;
                    patience = Math.max(FIRST_PATIENCE_MILLIS, Math.min(patience, 2 * (polledAt - began)));
                    troubles.reached(node);
                    if (layout.brokers().isEmpty()) {
                        // The broker is just starting, or asks us to go back to the bootstrap list.
                        wanted = true;
                    } else {
                        brokers = layout.brokers().values();
                    }
                    onAnswer.accept(layout);
                    // A broker that is cut off from the controller answers from the past, without knowing it. So the
                    // next question goes to another. The bootstrap list gets its turn only while answers do not help.
                    candidates.remove(node);
                    if (!wanted && !again) {
                        candidates.clear();
                        lineUpKnown();
                        candidates.removeIf(other -> Addresses.of(other).equals(Addresses.of(node)));
                    }
                },
                cause -> failed(node, cause));
    }

    private void failed(Node node, Exception cause) {
        inFlight = false;
        wanted = true;
        tryingSince = null;
        candidates.remove(node);
        troubles.failed(node, cause);
    }

    private void lineUpKnown() {
        List<Node> known = new ArrayList<>();
        brokers.forEach(broker -> known.add(new Node(ID_BASE - broker.id(), broker.host(), broker.port())));
        Collections.shuffle(known);
        candidates.addAll(known);
    }

    /** Lines up the known brokers, then the bootstrap list in case they have all moved. */
    private boolean refill() {
        lineUpKnown();
        if (!candidates.addAll(Addresses.bootstrap(config))) {
            troubles.warn("bootstrap", "None of the names in 'bootstrap.servers' resolves.");
        }
        return !candidates.isEmpty();
    }
}
