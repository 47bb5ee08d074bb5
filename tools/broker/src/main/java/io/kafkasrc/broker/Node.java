package io.kafkasrc.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One JVM of an {@link EmbeddedKafka}. It keeps its ports and its data when it is stopped and started again. */
public final class Node {
    static final String CONFIG_FILE = "server.properties";
    static final String DATA_DIRECTORY = "data";

    private static final int LOG_TAIL_CHARACTERS = 4_000;

    private final int id;
    private final Path directory;
    private final List<String> command;
    private final Map<Listener, Integer> ports;
    private final Map<String, String> config;
    private final @Nullable TcpProxy proxy;
    private volatile @Nullable Process process;

    Node(
            int id,
            Path directory,
            List<String> command,
            Map<Listener, Integer> ports,
            Map<String, String> config,
            @Nullable TcpProxy proxy) {
        this.id = id;
        this.directory = directory;
        this.command = new ArrayList<>(command);
        this.command.add(directory.toString());
        this.ports = ports;
        this.config = new LinkedHashMap<>(config);
        this.config.put("log.dirs", dataDirectory().toString());
        this.proxy = proxy;
    }

    /** Kafka's {@code node.id}. */
    public int id() {
        return id;
    }

    /** The {@code host:port} that clients use for this listener. */
    public String address(Listener listener) {
        return listener == Listener.PROXIED ? proxy().address() : Loopback.address(port(listener));
    }

    /** The proxy in front of the listener {@link Listener#PROXIED}. */
    public TcpProxy proxy() {
        if (proxy == null) {
            throw notEnabled(Listener.PROXIED);
        }
        return proxy;
    }

    /** Kafka's {@code log.dirs}. */
    public Path dataDirectory() {
        return directory.resolve(DATA_DIRECTORY);
    }

    /** Changes one byte of {@code text} where a partition's first segment holds it uncompressed, as a bad disk would. */
    public void damage(TopicPartition partition, String text) throws IOException {
        Path segment = dataDirectory().resolve(partition + "/00000000000000000000.log");
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            file.seek(Files.readString(segment, ISO_8859_1).indexOf(text));
            file.write(text.charAt(0) ^ 1);
        }
    }

    public boolean isRunning() {
        Process current = process;
        return current != null && current.isAlive();
    }

    /** Starts a node that is down, and waits until it serves clients. */
    public void start() {
        launch();
        awaitReady(1);
    }

    /** Shuts down gracefully, handing leadership over first. */
    public void stop() {
        end(false);
    }

    /** Ends the process at once, as a crash would. */
    public void kill() {
        end(true);
    }

    /** Starts a node that is down, without waiting for it. */
    public synchronized void launch() {
        if (isRunning()) {
            throw new IllegalStateException("Kafka node " + id + " is already running.");
        }
        Properties properties = new Properties();
        properties.putAll(config);
        try {
            Files.createDirectories(directory);
            try (OutputStream file = Files.newOutputStream(directory.resolve(CONFIG_FILE))) {
                properties.store(file, null);
            }
            process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start Kafka node " + id + ".", e);
        }
    }

    /** The warnings and errors that the node has logged. */
    private String log() {
        try {
            return new String(Files.readAllBytes(logFile()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until this node knows of itself, and of at least so many brokers in all. */
    void awaitReady(int brokers) {
        await(() -> Loopback.accepts(port(Listener.PLAINTEXT)));
        try (Admin admin =
                Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address(Listener.PLAINTEXT)))) {
            await(() -> admin.describeCluster()
                    .nodes()
                    .toCompletionStage()
                    .handle((nodes, failure) -> failure == null
                            && nodes.size() >= brokers
                            && nodes.stream().anyMatch(node -> node.id() == id))
                    .toCompletableFuture()
                    .join());
        }
    }

    void close() {
        kill();
        if (proxy != null) {
            proxy.close();
        }
    }

    private void await(BooleanSupplier condition) {
        Patience.await("Kafka node " + id + " to start", () -> {
            if (!isRunning()) {
                String log = log();
                throw new IllegalStateException("Kafka node " + id + " did not start. Its log ends with:\n"
                        + log.substring(Math.max(0, log.length() - LOG_TAIL_CHARACTERS)));
            }
            return condition.getAsBoolean();
        });
    }

    private void end(boolean forcibly) {
        Process current = process;
        if (current == null) {
            return;
        }
        // Through the handle: Process.destroy() also closes the node's input, which tells it that we have died.
        ProcessHandle handle = current.toHandle();
        if (forcibly) {
            handle.destroyForcibly();
        } else {
            handle.destroy();
        }
        Patience.await("Kafka node " + id + " to end", () -> !current.isAlive());
    }

    private int port(Listener listener) {
        Integer port = ports.get(listener);
        if (port == null) {
            throw notEnabled(listener);
        }
        return port;
    }

    private Path logFile() {
        return directory.resolve("kafka.log");
    }

    private IllegalStateException notEnabled(Listener listener) {
        return new IllegalStateException(
                "Kafka node " + id + " has no listener " + listener + ". Add it with Builder.listeners().");
    }
}
