package io.kafkasrc.cluster;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.flink.util.ExceptionUtils;

/** Finds out what listens on a port at which Kafka's client has failed without saying why. It sends no credentials. */
final class PortProbe {
    private static final int PATIENCE_MILLIS = 1000;
    private static final short API_VERSIONS = 18;
    private static final int CORRELATION_ID = 0x6b737263;
    private static final byte TLS_ALERT = 0x15;
    private static final byte TLS_MAJOR_VERSION = 3;

    /** What was found. */
    enum Port {
        UNKNOWN_HOST,
        REFUSED,
        UNREACHABLE,
        SILENT,
        HANGS_UP,
        PLAIN_KAFKA,
        TLS,
        OTHER_SERVICE
    }

    private PortProbe() {}

    static Port of(String host, int port) {
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            return Port.UNKNOWN_HOST;
        }
        try (Socket socket = connect(address)) {
            Port found = askInPlainText(socket);
            return found == Port.HANGS_UP && speaksTls(address) ? Port.TLS : found;
        } catch (ConnectException e) {
            return Port.REFUSED;
        } catch (IOException e) {
            return Port.UNREACHABLE;
        }
    }

    private static Socket connect(InetSocketAddress address) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.connect(address, PATIENCE_MILLIS);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Every broker answers version 0 of ApiVersions, even before a login. */
    private static Port askInPlainText(Socket socket) {
        // Size, key, version, correlation id, and a client id that ends a line, for services that wait for one.
        ByteBuffer request = ByteBuffer.allocate(18)
                .putInt(14)
                .putShort(API_VERSIONS)
                .putShort((short) 0)
                .putInt(CORRELATION_ID)
                .putShort((short) 4)
                .put(new byte[] {'\r', '\n', '\r', '\n'});
        try {
            socket.getOutputStream().write(request.array());
            byte[] answer = socket.getInputStream().readNBytes(8);
            if (answer.length == 8 && ByteBuffer.wrap(answer).getInt(4) == CORRELATION_ID) {
                return Port.PLAIN_KAFKA;
            }
            if (answer.length < 2) {
                return Port.HANGS_UP;
            }
            return answer[0] == TLS_ALERT && answer[1] == TLS_MAJOR_VERSION ? Port.TLS : Port.OTHER_SERVICE;
        } catch (SocketTimeoutException e) {
            return Port.SILENT;
        } catch (IOException e) {
            return Port.HANGS_UP;
        }
    }

    /** Some TLS servers hang up on plain text without an alert. A certificate that is not trusted still proves TLS. */
    private static boolean speaksTls(InetSocketAddress address) {
        SSLSocketFactory factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
        try (Socket socket = connect(address);
                SSLSocket tls =
                        (SSLSocket) factory.createSocket(socket, address.getHostString(), address.getPort(), true)) {
            tls.startHandshake();
            return true;
        } catch (IOException e) {
            return ExceptionUtils.findThrowable(e, CertificateException.class).isPresent();
        }
    }
}
