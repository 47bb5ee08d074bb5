package io.kafkasrc.benchmark.workload;

import io.kafkasrc.broker.Listener;

/** How a job reaches its data. */
public enum Route {
    DIRECT(1, Listener.PLAINTEXT, 0),
    TLS(1, Listener.SSL, 0),
    THREE_BROKERS(3, Listener.PLAINTEXT, 0),
    DISTANT(1, Listener.PROXIED, 20);

    private final int brokers;
    private final Listener listener;
    private final int roundTripMillis;

    Route(int brokers, Listener listener, int roundTripMillis) {
        this.brokers = brokers;
        this.listener = listener;
        this.roundTripMillis = roundTripMillis;
    }

    public int brokers() {
        return brokers;
    }

    public Listener listener() {
        return listener;
    }

    public int roundTripMillis() {
        return roundTripMillis;
    }
}
