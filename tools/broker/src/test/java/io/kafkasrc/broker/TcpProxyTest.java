package io.kafkasrc.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TcpProxyTest {
    private ServerSocket server;
    private TcpProxy proxy;
    private Socket client;
    private Socket served;

    @BeforeEach
    void connect() throws IOException {
        server = new ServerSocket();
        server.bind(Loopback.socketAddress(0));
        proxy = TcpProxy.to(server.getLocalPort());
        client = dial();
        served = server.accept();
    }

    @AfterEach
    void close() throws IOException {
        client.close();
        served.close();
        proxy.close();
        server.close();
    }

    @Test
    void bytesSentBeforeACloseArriveWholeAndLate() throws IOException {
        byte[] bytes = new byte[1_000_000];
        new Random(1).nextBytes(bytes);
        proxy.delay(Duration.ofMillis(200));
        long start = System.nanoTime();

        served.getOutputStream().write(bytes);
        served.close();

        assertThat(client.getInputStream().readAllBytes()).isEqualTo(bytes);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
    }

    @Test
    void stalledBytesArriveOnceHealed() throws IOException {
        proxy.stall();
        client.getOutputStream().write(7);
        served.setSoTimeout(100);
        assertThatThrownBy(() -> served.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);

        proxy.heal();
        served.setSoTimeout(0);

        assertThat(served.getInputStream().read()).isEqualTo(7);
    }

    @Test
    void refusalEndsOldAndNewConnections() throws IOException {
        proxy.refuse();

        assertThat(client.getInputStream().read()).isEqualTo(-1);
        assertThat(served.getInputStream().read()).isEqualTo(-1);
        try (Socket late = dial()) {
            assertThat(late.getInputStream().read()).isEqualTo(-1);
        }
    }

    private Socket dial() throws IOException {
        return new Socket(Loopback.HOST, Integer.parseInt(proxy.address().split(":")[1]));
    }
}
