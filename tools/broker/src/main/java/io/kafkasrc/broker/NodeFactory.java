package io.kafkasrc.broker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;

/** Lays a cluster out: each node's roles, ports and settings. */
final class NodeFactory {
    private static final int SEPARATE_CONTROLLER_ID = 1_000;

    private final Path directory;
    private final List<String> command;
    private final int brokers;
    private final Set<Listener> listeners;
    private final Security security;
    private final int controllerPort = Loopback.freePort();
    private boolean zooKeeper;

    NodeFactory(Path directory, List<String> command, int brokers, Set<Listener> listeners, Security security) {
        this.directory = directory;
        this.command = command;
        this.brokers = brokers;
        this.listeners = listeners;
        this.security = security;
    }

    /** A lone broker is its own controller. Several get a separate one, so that any of them may die. */
    boolean needsSeparateController() {
        return brokers > 1;
    }

    /** Puts a ZooKeeper, inside the broker's JVM, in the controller's place. */
    void useZooKeeper() {
        if (brokers > 1) {
            throw new IllegalStateException("A cluster with ZooKeeper has one broker, not " + brokers + ".");
        }
        zooKeeper = true;
    }

    Node controller(Map<String, String> overrides) throws IOException {
        Map<String, String> config = common(SEPARATE_CONTROLLER_ID);
        config.put("process.roles", "controller");
        config.put("listeners", controllerListener());
        config.putAll(overrides);
        return new Node(SEPARATE_CONTROLLER_ID, directory.resolve("controller"), command, Map.of(), config, null);
    }

    Node broker(int id, Map<String, String> overrides) throws IOException {
        Map<String, String> config = common(id);
        Map<Listener, Integer> ports = new EnumMap<>(Listener.class);
        List<String> bound = new ArrayList<>();
        List<String> advertised = new ArrayList<>();
        TcpProxy proxy = null;
        for (Listener listener : listeners) {
            int port = Loopback.freePort();
            ports.put(listener, port);
            String address = Loopback.address(port);
            bound.add(listener + "://" + address);
            if (listener == Listener.PROXIED) {
                proxy = TcpProxy.to(port);
                address = proxy.address();
            }
            advertised.add(listener + "://" + address);
            config.putAll(security.brokerProperties(listener));
        }
        if (zooKeeper) {
            config.keySet().removeIf(name -> name.startsWith("controller.") || name.equals("node.id"));
            config.put("broker.id", String.valueOf(id));
            config.put(NodeMain.ZOOKEEPER_ADDRESS, Loopback.address(controllerPort));
        } else if (needsSeparateController()) {
            config.put("process.roles", "broker");
        } else {
            config.put("process.roles", "broker,controller");
            bound.add(controllerListener());
        }
        config.put("listeners", String.join(",", bound));
        config.put("advertised.listeners", String.join(",", advertised));
        config.putAll(overrides);
        return new Node(id, directory.resolve("broker-" + id), command, ports, config, proxy);
    }

    private Map<String, String> common(int id) throws IOException {
        Map<String, String> config = defaults();
        int controllerId = needsSeparateController() ? SEPARATE_CONTROLLER_ID : 0;
        String replicas = String.valueOf(Math.min(brokers, 3));
        config.put("node.id", String.valueOf(id));
        config.put("controller.quorum.voters", controllerId + "@" + Loopback.address(controllerPort));
        config.put("default.replication.factor", replicas);
        config.put("offsets.topic.replication.factor", replicas);
        config.put("transaction.state.log.replication.factor", replicas);
        return config;
    }

    private String controllerListener() {
        return "CONTROLLER://" + Loopback.address(controllerPort);
    }

    private static Map<String, String> defaults() throws IOException {
        Properties properties = new Properties();
        try (InputStream file = NodeFactory.class.getResourceAsStream("node.properties")) {
            properties.load(Objects.requireNonNull(file));
        }
        Map<String, String> defaults = new HashMap<>();
        properties.forEach((name, value) -> defaults.put((String) name, (String) value));
        return defaults;
    }
}
