package io.kafkasrc.cluster;

import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.wire.ClusterLayout;
import io.kafkasrc.wire.Outcome;
import io.kafkasrc.wire.ReceiveBuffers;
import io.kafkasrc.wire.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.jspecify.annotations.Nullable;

/** Asks every live broker about the same topics. {@code Admin} cannot: it picks a broker by itself. */
final class BrokerPoll {
    private static final long POLL_MILLIS = 20;

    private final List<String> topics;
    private final Map<Integer, Node> brokers = new HashMap<>();
    private final List<Node> unasked = new ArrayList<>();
    private final List<ClusterLayout> layouts = new ArrayList<>();
    private @Nullable ClusterException failure;

    private BrokerPoll(Collection<String> topics) {
        this.topics = List.copyOf(topics);
    }

    /** Asks {@code known} brokers, and any other that one of them names. */
    static Answers<String, TopicInfo> take(
            AbstractConfig config, Collection<Node> known, Collection<String> topics, Duration timeout) {
        BrokerPoll poll = new BrokerPoll(topics);
        known.forEach(poll::include);
        try (Metrics metrics = new Metrics();
                Transport transport = new Transport(config, metrics, ReceiveBuffers.UNPOOLED)) {
            poll.run(transport, System.nanoTime() + timeout.toNanos());
        }
        return poll.failure == null ? poll.tally() : Answers.failed(topics, poll.failure);
    }

    private void include(Node broker) {
        if (brokers.putIfAbsent(broker.id(), broker) == null) {
            unasked.add(broker);
        }
    }

    private void run(Transport transport, long deadline) {
        while (failure == null && (layouts.isEmpty() || layouts.size() < brokers.size())) {
            for (Node broker : List.copyOf(unasked)) {
                if (transport.ready(broker, cause -> failed("broker " + broker + " did not answer", cause))) {
                    unasked.remove(broker);
                    transport.describe(
                            broker,
                            topics,
                            this::answered,
                            cause -> failed("broker " + broker + " did not answer", cause));
                }
            }
            transport.poll(POLL_MILLIS);
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                failed("only " + layouts.size() + " of " + brokers.size() + " brokers answered in time", null);
            }
        }
    }

    private void answered(ClusterLayout layout) {
        layouts.add(layout);
        layout.brokers().values().forEach(this::include);
    }

    private void failed(String why, @Nullable Exception cause) {
        failure = unconfirmed(topics.get(0), why, cause);
    }

    private Answers<String, TopicInfo> tally() {
        Answers<String, TopicInfo> answers = new Answers<>(new HashMap<>(), new HashMap<>());
        for (String topic : topics) {
            TopicInfo first = info(layouts.get(0).topics().get(topic));
            boolean unanimous = first != null
                    && layouts.stream()
                            .map(layout -> info(layout.topics().get(topic)))
                            .allMatch(info -> info != null && info.isSameTopicAs(first));
            if (unanimous) {
                answers.values().put(topic, first);
            } else {
                answers.failures().put(topic, unconfirmed(topic, "the brokers do not agree on that yet", null));
            }
        }
        return answers;
    }

    private static @Nullable TopicInfo info(ClusterLayout.@Nullable Topic topic) {
        if (topic == null || topic.outcome().kind() != Outcome.Kind.OK) {
            return topic != null && topic.outcome().kind() == Outcome.Kind.UNKNOWN ? TopicInfo.ABSENT : null;
        }
        Set<Integer> leaderless = topic.leaders().entrySet().stream()
                .filter(leader -> leader.getValue().brokerId() < 0)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return new TopicInfo(topic.id(), topic.leaders().size(), leaderless);
    }

    private static ClusterException unconfirmed(String topic, String why, @Nullable Exception cause) {
        return ClusterException.explained(
                "Topic '" + topic + "' seems to be missing or changed, but " + why + ".", cause);
    }
}
