package io.kafkasrc.wire;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;

/** Where brokers are. */
public final class Addresses {

    private Addresses() {}

    /** The host and port, as a user writes them. */
    public static String of(Node node) {
        return node.host() + ":" + node.port();
    }

    /** The bootstrap list, looked up now and given negative ids. It is empty if none of its names resolves. */
    public static List<Node> bootstrap(AbstractConfig config) {
        List<Node> nodes = new ArrayList<>();
        try {
            for (InetSocketAddress address : ClientUtils.parseAndValidateAddresses(
                    config.getList(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG),
                    config.getString(ConsumerConfig.CLIENT_DNS_LOOKUP_CONFIG))) {
                nodes.add(new Node(-1 - nodes.size(), address.getHostString(), address.getPort()));
            }
            return nodes;
        } catch (KafkaException e) {
            return List.of();
        }
    }
}
