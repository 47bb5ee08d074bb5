package io.kafkasrc.wire;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.state.SourceException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.ClientRequest;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.DisconnectException;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.KafkaChannel;
import org.apache.kafka.common.network.NetworkReceive;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.utils.Time;

/**
 * Connections to brokers, and the two requests that a reader sends. Sockets, TLS, SASL and version negotiation are
 * kafka-clients'. One thread uses it; only {@link #wakeup} may come from another.
 */
public final class Transport implements AutoCloseable {
    /** The most fetches that may be in flight to one node. */
    public static final int MAX_IN_FLIGHT = 3;

    private final ClientParts parts;
    private final ReceivePool pool;
    private final IntConsumer afterStep;
    private final Selector selector;
    private final NetworkClient client;
    private final Map<Integer, Node> addresses = new HashMap<>();
    private final Set<Integer> connecting = new HashSet<>();
    private final Map<String, NoRoomException> dropped = new HashMap<>();
    private final Map<Integer, FetchSession> sessions = new HashMap<>();
    private final Map<Integer, Consumer<ClientResponse>> awaited = new HashMap<>();

    /** Reads key stores and logs in, but connects to nothing yet. */
    public Transport(AbstractConfig config, Metrics metrics, ReceiveBuffers buffers) {
        this(config, metrics, buffers, bytes -> {});
    }

    /** The same, telling {@code afterStep} the size of each full piece that it reads from a socket without TLS. */
    public Transport(AbstractConfig config, Metrics metrics, ReceiveBuffers buffers, IntConsumer afterStep) {
        this.afterStep = afterStep;
        parts = new ClientParts(config);
        pool = new ReceivePool(buffers);
        selector = parts.selector(metrics, pool);
        client = parts.networkClient(selector);
    }

    /** Throws if no client can be built from {@code settings}: a key store does not open, or a login is denied. */
    public static void verify(ClientSettings settings) {
        try (Metrics metrics = new Metrics()) {
            new Transport(settings.forFetching("trial"), metrics, ReceiveBuffers.UNPOOLED).close();
        }
    }

    /**
     * Whether the node is connected and owes no answer; if it is not connected, a connection is begun when its back-off
     * allows. There is one connection per node id. Each attempt that fails is passed to {@code onFailure} once, by a
     * later call.
     */
    public boolean ready(Node node, Consumer<Exception> onFailure) {
        Node before = addresses.put(node.id(), node);
        if (before != null && !before.equals(node)) {
            disconnect(before);
        }
        if (client.connectionFailed(node) && connecting.remove(node.id())) {
            onFailure.accept(whyDisconnected(node));
        }
        long now = Time.SYSTEM.milliseconds();
        if (client.connectionDelay(node, now) == 0) {
            connecting.add(node.id());
        }
        boolean ready = client.ready(node, now);
        if (ready && connecting.remove(node.id())) {
            PiecewiseReads.install(selector.channel(node.idString()), afterStep);
        }
        return ready && !client.hasInFlightRequests(node.idString());
    }

    /** Whether a request can be sent behind those in flight. */
    public boolean canQueue(Node node) {
        return node.equals(addresses.get(node.id()))
                && client.isReady(node, Time.SYSTEM.milliseconds())
                && !Reauthentication.isNear(selector.channel(node.idString()));
    }

    /** Drops the connection; a request in flight fails at the next poll. */
    public void disconnect(Node node) {
        connecting.remove(node.id());
        client.disconnect(node.idString());
    }

    /** Asks a ready node about {@code topics}, without creating them. */
    public void describe(
            Node node, List<String> topics, Consumer<ClusterLayout> onAnswer, Consumer<Exception> onFailure) {
        send(
                node,
                new MetadataRequest.Builder(topics, false),
                response -> onAnswer.accept(ClusterLayout.of((MetadataResponse) response.responseBody())),
                onFailure);
    }

    /** Fetches from a node that is ready or can queue. The answer's buffer is released when {@code onAnswer} returns. */
    public void fetch(Node node, FetchQuery query, Consumer<FetchAnswer> onAnswer, Consumer<Exception> onFailure) {
        // A session's next request depends on its last answer, so a fetch that is queued goes without one.
        FetchSession session = client.hasInFlightRequests(node.idString())
                ? new FetchSession(parts.sessionHandler(node.id()), false)
                : sessions.computeIfAbsent(node.id(), id -> new FetchSession(parts.sessionHandler(id), true));
        send(
                node,
                session.request(query),
                response -> onAnswer.accept(session.answer(
                        query,
                        (FetchResponse) response.responseBody(),
                        response.requestHeader().apiVersion())),
                cause -> {
                    session.failed(cause);
                    onFailure.accept(cause);
                });
    }

    private void send(
            Node node,
            AbstractRequest.Builder<?> body,
            Consumer<ClientResponse> onAnswer,
            Consumer<Exception> onFailure) {
        long now = Time.SYSTEM.milliseconds();
        ClientRequest request = client.newClientRequest(node.idString(), body, now, true);
        awaited.put(request.correlationId(), response -> {
            if (response.hasResponse()) {
                onAnswer.accept(response);
            } else {
                onFailure.accept(
                        response.versionMismatch() != null ? response.versionMismatch() : whyDisconnected(node));
            }
        });
        client.send(request, now);
    }

    private Exception whyDisconnected(Node node) {
        NoRoomException noRoom = dropped.get(node.idString());
        if (noRoom != null) {
            return noRoom;
        }
        AuthenticationException refused = client.authenticationException(node);
        return refused != null ? refused : new DisconnectException("the connection failed or timed out");
    }

    /** Does network I/O for at most {@code timeoutMillis}, and calls back for what was answered or failed. */
    public void poll(long timeoutMillis) {
        List<ClientResponse> responses = client.poll(timeoutMillis, Time.SYSTEM.milliseconds());
        // NetworkClient never releases what it received, and can return without clearing the selector's list.
        List<NetworkReceive> received = List.copyOf(selector.completedReceives());
        selector.clearCompletedReceives();
        for (ClientResponse response : responses) {
            Consumer<ClientResponse> callback =
                    awaited.remove(response.requestHeader().correlationId());
            if (callback != null) {
                callback.accept(response);
            }
        }
        received.forEach(receive -> pool.release(receive.payload()));
        dropRefused();
    }

    /** The selector mutes a channel whose answer got no memory, and would leave its request to time out. */
    private void dropRefused() {
        int size = pool.takeRefusal();
        if (size == 0) {
            return;
        }
        for (KafkaChannel channel : selector.channels()) {
            if (channel.isMuted()) {
                dropped.put(channel.id(), new NoRoomException(size));
                client.disconnect(channel.id());
            }
        }
        // Their failures are ready now, and the caller may have nothing else to wake it.
        poll(0);
        dropped.clear();
    }

    /** Explains a failure to link, which means that kafka-clients is of a version that the source does not know. */
    public static Throwable explain(LinkageError failure) {
        return failure.getCause() instanceof SourceException explained ? explained : Linker.unsupported(failure);
    }

    /** Makes a {@link #poll} return early. */
    public void wakeup() {
        selector.wakeup();
    }

    @Override
    public void close() {
        try {
            sessions.forEach((id, session) -> {
                Node node = requireNonNull(addresses.get(id));
                if (canQueue(node)) {
                    session.farewell().ifPresent(request -> send(node, request, answer -> {}, cause -> {}));
                }
            });
            awaited.clear();
            poll(0);
        } finally {
            client.close();
        }
    }
}
