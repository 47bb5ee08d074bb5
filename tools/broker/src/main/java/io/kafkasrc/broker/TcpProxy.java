package io.kafkasrc.broker;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Relays TCP connections to another port on loopback, and can delay, stall, cut or refuse them. Thread-safe. */
public final class TcpProxy implements AutoCloseable {
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final int CHUNKS_IN_FLIGHT = 256;
    private static final int STALL_CHECK_MILLIS = 10;

    private final ServerSocket server;
    private final int targetPort;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesToClients = new AtomicLong();

    private volatile long oneWayNanos;
    private volatile boolean stalled;
    private volatile boolean refusing;

    private TcpProxy(int targetPort) throws IOException {
        this.targetPort = targetPort;
        server = new ServerSocket();
        server.bind(Loopback.socketAddress(0));
    }

    /** Starts a proxy, on a free port, in front of the given one. */
    public static TcpProxy to(int targetPort) {
        try {
            TcpProxy proxy = new TcpProxy(targetPort);
            daemon(proxy::acceptAll).start();
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The {@code host:port} that clients connect to. */
    public String address() {
        return Loopback.address(server.getLocalPort());
    }

    /** Holds all bytes back for half this time in each direction. Bytes stay pipelined, as on a long cable. */
    public void delay(Duration roundTrip) {
        oneWayNanos = roundTrip.toNanos() / 2;
    }

    /** Passes no more bytes until {@link #heal()}, but keeps connections open and accepts new ones. */
    public void stall() {
        stalled = true;
    }

    /** Closes the connections that are open now. */
    public void cut() {
        connections.forEach(Connection::close);
    }

    /** Closes all connections, and each new one until {@link #heal()}. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Ends any delay, stall or refusal. */
    public void heal() {
        oneWayNanos = 0;
        stalled = false;
        refusing = false;
    }

    public long bytesToClients() {
        return bytesToClients.get();
    }

    @Override
    public void close() {
        closeSocket(server);
        refuse();
    }

    private void acceptAll() {
        try {
            while (true) {
                new Connection(server.accept()).open();
            }
        } catch (IOException e) {
            close();
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        return thread;
    }

    private static void closeSocket(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Bytes on their way. None mark the end of the stream. */
    private static final class Chunk {
        final byte[] bytes;
        final long dueNanos;

        Chunk(byte[] bytes, long dueNanos) {
            this.bytes = bytes;
            this.dueNanos = dueNanos;
        }
    }

    private interface Relay {
        void run() throws IOException, InterruptedException;
    }

    /** Each direction has a thread that reads and one that writes, so that a delay does not limit throughput. */
    private final class Connection {
        private final Socket client;
        private final Socket target = new Socket();
        private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

        Connection(Socket client) {
            this.client = client;
        }

        synchronized void open() {
            connections.add(this);
            try {
                if (refusing) {
                    close();
                    return;
                }
                target.connect(Loopback.socketAddress(targetPort));
                relay(client, target);
                relay(target, client);
            } catch (IOException e) {
                close();
            }
        }

        synchronized void close() {
            connections.remove(this);
            closeSocket(client);
            closeSocket(target);
            threads.forEach(Thread::interrupt);
        }

        private void relay(Socket from, Socket to) throws IOException {
            to.setTcpNoDelay(true);
            BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(CHUNKS_IN_FLIGHT);
            spawn(() -> read(from, chunks));
            spawn(() -> write(chunks, to));
        }

        private void spawn(Relay relay) {
            Thread thread = daemon(() -> {
                try {
                    relay.run();
                } catch (IOException | InterruptedException e) {
                    close();
                }
            });
            threads.add(thread);
            thread.start();
        }

        private void read(Socket from, BlockingQueue<Chunk> chunks) throws IOException, InterruptedException {
            byte[] buffer = new byte[CHUNK_BYTES];
            int length;
            do {
                length = Math.max(0, from.getInputStream().read(buffer));
                chunks.put(new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + oneWayNanos));
            } while (length > 0);
        }

        private void write(BlockingQueue<Chunk> chunks, Socket to) throws IOException, InterruptedException {
            Chunk chunk;
            do {
                chunk = chunks.take();
                TimeUnit.NANOSECONDS.sleep(chunk.dueNanos - System.nanoTime());
                while (stalled) {
                    Thread.sleep(STALL_CHECK_MILLIS);
                }
                if (to.equals(client)) {
                    bytesToClients.addAndGet(chunk.bytes.length);
                }
                to.getOutputStream().write(chunk.bytes);
            } while (chunk.bytes.length > 0);
            close();
        }
    }
}
