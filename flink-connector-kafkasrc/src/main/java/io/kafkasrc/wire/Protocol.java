package io.kafkasrc.wire;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.LoggerFactory;

/** The tables of Kafka's protocol, for which a JVM's first request has to load a thousand classes. */
public final class Protocol {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private Protocol() {}

    /** Loads them while Flink is still setting the job up, so that the first record comes sooner. */
    public static void loadInBackground() {
        if (!BEGUN.getAndSet(true)) {
            Thread thread = new Thread(Protocol::load, "kafkasrc-protocol-loader");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void load() {
        try {
            ApiKeys.forId(0);
            Errors.forCode((short) 0);
        } catch (LinkageError e) {
            // The class loader was closed. If it is anything else, the first request meets it too, and explains it.
            LoggerFactory.getLogger(Protocol.class).debug("Kafka's protocol was not loaded ahead.", e);
        }
    }
}
