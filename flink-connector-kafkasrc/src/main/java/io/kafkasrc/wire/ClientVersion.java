package io.kafkasrc.wire;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import org.apache.kafka.clients.NetworkClient;

/** Which kafka-clients the job has. Its own class for that moves between versions, but the file that it reads does not. */
public final class ClientVersion {

    private ClientVersion() {}

    /** As in "4.2.0". */
    public static String number() {
        return read("version");
    }

    /** The commit that it was built from. */
    public static String commitId() {
        return read("commitId");
    }

    private static String read(String key) {
        Properties info = new Properties();
        try (InputStream in = NetworkClient.class.getResourceAsStream("/kafka/kafka-version.properties")) {
            if (in != null) {
                info.load(in);
            }
        } catch (IOException e) {
            info.clear();
        }
        return info.getProperty(key, "unknown").trim();
    }
}
