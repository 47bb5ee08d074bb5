package io.kafkasrc.broker;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Addresses on this machine that no other machine can reach. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    // Below the ephemeral range, so that no outgoing connection takes the port of a broker that is down.
    private static final int FIRST_PORT = 12_000;
    private static final int LAST_PORT = 32_000;
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** A port that nothing listens on and that this JVM has not handed out before. */
    public static int freePort() {
        for (int attempt = 0; attempt < 1_000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);
            if (HANDED_OUT.add(port) && canBind(port)) {
                return port;
            }
        }
        throw new IllegalStateException("Cannot listen on any port of " + HOST + ".");
    }

    /** The port as {@code host:port}. */
    public static String address(int port) {
        return HOST + ":" + port;
    }

    @SuppressWarnings("AddressSelection") // The host is a literal address.
    static InetSocketAddress socketAddress(int port) {
        return new InetSocketAddress(HOST, port);
    }

    static boolean accepts(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(socketAddress(port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean canBind(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(socketAddress(port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
