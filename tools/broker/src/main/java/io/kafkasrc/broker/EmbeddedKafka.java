package io.kafkasrc.broker;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka cluster in KRaft mode: child JVMs that listen on loopback.
 *
 * <p>The nodes end and their data is removed on {@link #close()}, and also when this JVM ends in any way.
 */
public final class EmbeddedKafka implements AutoCloseable {
    /** A user that every SASL listener knows, with the mechanism PLAIN. */
    public static final String USER = "reader";

    public static final String PASSWORD = "reader-secret";

    private final Path directory;
    private final Security security;
    private final List<Node> brokers = new CopyOnWriteArrayList<>();
    private final List<Node> nodes = new CopyOnWriteArrayList<>();

    private EmbeddedKafka(Path directory, Security security) {
        this.directory = directory;
        this.security = security;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "embedded-kafka-stop"));
    }

    /** One plain-text broker, unless told otherwise. */
    public static Builder builder() {
        return new Builder();
    }

    /** The value of {@code sasl.jaas.config} that logs in with the mechanism PLAIN. */
    public static String plainLogin(String user, String password) {
        return Security.plainLogin(user, password);
    }

    /** The plain-text addresses of all brokers. */
    public String bootstrapServers() {
        return bootstrapServers(Listener.PLAINTEXT);
    }

    public String bootstrapServers(Listener listener) {
        return brokers.stream().map(broker -> broker.address(listener)).collect(joining(","));
    }

    /** All that a client needs to get in through this listener, {@code bootstrap.servers} included. A fresh map. */
    public Map<String, String> clientProperties(Listener listener) {
        String servers = bootstrapServers(listener);
        Map<String, String> properties = security.clientProperties(listener);
        properties.put("bootstrap.servers", servers);
        return properties;
    }

    /** The brokers, by their ids, which count from 0. */
    public List<Node> brokers() {
        return List.copyOf(brokers);
    }

    public Node broker(int id) {
        return brokers.get(id);
    }

    /** The stores that brokers and clients use on the TLS listeners. */
    public KeyStores keyStores() {
        return security.stores();
    }

    @Override
    public synchronized void close() {
        nodes.forEach(Node::close);
        try {
            Janitor.remove(directory.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot remove " + directory + ".", e);
        }
    }

    /** Describes a cluster. */
    public static final class Builder {
        private final Set<Listener> listeners = EnumSet.of(Listener.PLAINTEXT);

        private final Map<String, String> config = new HashMap<>();
        private final List<IntFunction<Map<String, String>>> configByBroker = new ArrayList<>();
        private final List<String> systemProperties = new ArrayList<>();
        private int brokers = 1;
        private boolean optimised;
        private @Nullable String version;
        private Path parent = Path.of(System.getProperty("java.io.tmpdir"));

        private Builder() {}

        /** More than one broker brings a separate controller, and up to three replicas by default. */
        public Builder brokers(int count) {
            if (count < 1) {
                throw new IllegalArgumentException("A cluster needs at least one broker, not " + count + ".");
            }
            brokers = count;
            return this;
        }

        /** Adds listeners beside {@link Listener#PLAINTEXT}. */
        public Builder listeners(Listener... more) {
            listeners.addAll(List.of(more));
            return this;
        }

        /** Overrides a setting on every node. */
        public Builder config(String name, String value) {
            config.put(name, value);
            return this;
        }

        /** Overrides a setting with a value that depends on the broker's id, such as {@code broker.rack}. */
        public Builder config(String name, IntFunction<String> valueByBroker) {
            configByBroker.add(id -> Map.of(name, valueByBroker.apply(id)));
            return this;
        }

        /** Sets a system property in the JVM of every node. */
        public Builder systemProperty(String name, String value) {
            systemProperties.add("-D" + name + "=" + value);
            return this;
        }

        /** Another release than the built-in one, fetched by Maven. A 2.x release is one broker, with ZooKeeper. */
        public Builder version(String release) {
            version = release;
            return this;
        }

        /** Gives each node the optimising compiler and 1 GB, which pays off only under long and heavy load. */
        public Builder optimised() {
            optimised = true;
            return this;
        }

        /** Where the cluster's temporary directory is made. */
        public Builder storageUnder(Path directory) {
            parent = directory;
            return this;
        }

        /** Starts all nodes and waits until they serve clients. */
        public EmbeddedKafka start() {
            try {
                Path directory = Files.createTempDirectory(parent, "kafkasrc-kafka-");
                KeyStores stores =
                        listeners.stream().anyMatch(Listener::usesTls) ? KeyStores.generate(directory) : null;
                EmbeddedKafka kafka = new EmbeddedKafka(directory, new Security(stores, Map.of(USER, PASSWORD)));
                try {
                    startNodes(kafka);
                    return kafka;
                } catch (IOException | RuntimeException e) {
                    kafka.close();
                    throw e;
                }
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot start Kafka: " + e.getMessage(), e);
            }
        }

        private void startNodes(EmbeddedKafka kafka) throws IOException {
            List<String> command =
                    new ArrayList<>(NodeCommand.of(Uuid.randomUuid().toString(), kafka.directory, optimised, version));
            command.addAll(1, systemProperties);
            NodeFactory factory = new NodeFactory(kafka.directory, command, brokers, listeners, kafka.security);
            // Before 3.0, KRaft has no transactions.
            if (version != null && version.startsWith("2.")) {
                factory.useZooKeeper();
            }
            if (factory.needsSeparateController()) {
                kafka.nodes.add(factory.controller(config));
            }
            for (int id = 0; id < brokers; id++) {
                Map<String, String> overrides = new HashMap<>(config);
                for (IntFunction<Map<String, String>> setting : configByBroker) {
                    overrides.putAll(setting.apply(id));
                }
                Node broker = factory.broker(id, overrides);
                kafka.nodes.add(broker);
                kafka.brokers.add(broker);
            }
            kafka.nodes.forEach(Node::launch);
            kafka.brokers.forEach(broker -> broker.awaitReady(brokers));
        }
    }
}
