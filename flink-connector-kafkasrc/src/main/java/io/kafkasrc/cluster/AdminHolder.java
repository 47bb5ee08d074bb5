package io.kafkasrc.cluster;

import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.SettingsWatch;
import io.kafkasrc.wire.Transport;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.jspecify.annotations.Nullable;

/** Builds the {@code Admin} client when it is first needed, and again when its settings or the brokers have changed. */
final class AdminHolder implements AutoCloseable {
    /** Leaves time to explain a failed start within ten seconds. */
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(7);

    /** Short enough to try a second bootstrap server when the first swallows packets. Kafka doubles it on each try. */
    private static final String CONNECT_TIMEOUT_MILLIS = "2500";

    /** Admin logs every failed connection, for as long as an outage lasts. */
    private static final String MAX_RECONNECT_PAUSE_MILLIS = "5000";

    /** How many time-outs' worth of silence it takes to start again from the bootstrap list. */
    private static final int TIMEOUTS_BEFORE_REBUILD = 8;

    private final ClientProperties properties;
    private final String role;
    private @Nullable SettingsWatch watch;
    private volatile @Nullable AdminClient client;
    private volatile boolean suspect;
    private volatile boolean closed;
    private volatile @Nullable Long silentSinceNanos;

    AdminHolder(ClientProperties properties, String role) {
        this.properties = properties;
        this.role = role;
    }

    /** The settings in force, read again if a call has failed since they were last read. */
    synchronized ClientSettings settings() {
        if (watch == null) {
            watch = new SettingsWatch(properties, Transport::verify);
        } else if (suspect) {
            suspect = false;
            if (watch.refresh()) {
                discardClient();
            }
        }
        return watch.current();
    }

    synchronized AdminClient client() {
        ClientSettings current = settings();
        AdminClient admin = client;
        if (admin == null && !closed) {
            // On a wrong port Admin would flood the log until it timed out, and take a TLS alert for the size of an
            // answer.
            Diagnosis.requireContact(current);
            admin = AdminClient.create(configure(current));
            client = admin;
        }
        if (admin == null || closed) {
            discardClient();
            throw new IllegalStateException("The source was closed");
        }
        return admin;
    }

    /** How long one call may take. */
    Duration timeout() {
        return timeout(settings());
    }

    static Duration timeout(ClientSettings settings) {
        return millis(settings, AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, DEFAULT_TIMEOUT);
    }

    /** Notes that a call failed, perhaps because credentials or addresses have changed. */
    void suspectSettings() {
        suspect = true;
    }

    private Map<String, Object> configure(ClientSettings current) {
        Duration timeout = timeout(current);
        Duration request = millis(current, AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, timeout);
        Map<String, Object> config = current.forAdmin(role);
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) timeout.toMillis());
        config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) Math.min(request.toMillis(), timeout.toMillis()));
        config.putIfAbsent(AdminClientConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, CONNECT_TIMEOUT_MILLIS);
        config.putIfAbsent(AdminClientConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, MAX_RECONNECT_PAUSE_MILLIS);
        // Admin's own way back to the bootstrap list logs dozens of lines a second in an outage; timedOut() stands in.
        config.putIfAbsent("metadata.recovery.strategy", "none");
        return config;
    }

    /** Notes that some broker has answered. */
    void answered() {
        silentSinceNanos = null;
    }

    /** Notes that a call got no answer. If none has for long, every broker that the client knows may have moved. */
    synchronized void timedOut() {
        long now = System.nanoTime();
        Long since = silentSinceNanos;
        if (since == null) {
            silentSinceNanos = now;
        } else if (now - since > TIMEOUTS_BEFORE_REBUILD * timeout().toNanos()) {
            silentSinceNanos = null;
            discardClient();
        }
    }

    private static Duration millis(ClientSettings settings, String key, Duration otherwise) {
        return settings.get(key).map(Long::parseLong).map(Duration::ofMillis).orElse(otherwise);
    }

    /** Not synchronized, so that it does not wait for a client that is being built; that one closes itself. */
    @Override
    public void close() {
        closed = true;
        discardClient();
    }

    private void discardClient() {
        AdminClient admin = client;
        client = null;
        if (admin != null) {
            // With zero, Admin joins its thread without any limit.
            admin.close(Duration.ofMillis(1));
        }
    }
}
