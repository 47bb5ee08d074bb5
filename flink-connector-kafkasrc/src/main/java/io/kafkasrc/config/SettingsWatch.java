package io.kafkasrc.config;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings of one client, which it has read again when a connection or a login fails. Not thread-safe. */
public final class SettingsWatch {
    private static final Logger LOG = LoggerFactory.getLogger(SettingsWatch.class);

    /** A config provider may be a remote service, and every failed request asks for a reload. */
    private static final long PAUSE_MILLIS = 1000;

    private final ClientProperties properties;
    private final Consumer<ClientSettings> trial;
    private final LogThrottle throttle = new LogThrottle();
    private ClientSettings current;
    private long notBefore = Long.MIN_VALUE;

    /**
     * Reads the settings.
     *
     * @param trial throws if no client can be built from changed settings
     */
    public SettingsWatch(ClientProperties properties, Consumer<ClientSettings> trial) {
        this.properties = properties;
        this.trial = trial;
        this.current = properties.load();
    }

    /** The settings in force. */
    public ClientSettings current() {
        return current;
    }

    /**
     * Reads the settings again, and returns whether they have changed. While a secret is being replaced, a file can be
     * missing or half written, or a key store ahead of its password. The settings in force then stay.
     */
    public boolean refresh() {
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        if (now < notBefore) {
            return false;
        }
        notBefore = now + PAUSE_MILLIS;
        ClientSettings fresh = current;
        try {
            fresh = properties.load();
            if (fresh.equals(current)) {
                return false;
            }
            trial.accept(fresh);
        } catch (RuntimeException e) {
            if (throttle.due("unusable", now)) {
                LOG.warn("The changed client settings cannot be used, so the old ones stay: {}", fresh.explain(e));
            }
            return false;
        }
        LOG.info("The client settings have changed; connecting again.");
        current = fresh;
        return true;
    }
}
