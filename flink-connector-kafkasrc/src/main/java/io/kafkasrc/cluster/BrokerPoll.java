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
import java.util.HashSet;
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

    private BrokerPoll() {}

    /** Asks {@code known} brokers, and any other that one of them names. */
    static Answers<String, TopicInfo> take(
            AbstractConfig config, Collection<Node> known, Collection<String> topics, Duration timeout) {
        List<String> names = List.copyOf(topics);
        long deadline = System.nanoTime() + timeout.toNanos();
        List<ClusterLayout> layouts = new ArrayList<>();
        Set<Integer> asked = new HashSet<>();
        try (Metrics metrics = new Metrics();
                Transport transport = new Transport(config, metrics, ReceiveBuffers.UNPOOLED)) {
            for (Collection<Node> named = known; !named.isEmpty(); ) {
                List<Node> unasked =
                        named.stream().filter(broker -> asked.add(broker.id())).toList();
                Attempts attempts = Attempts.make(transport, unasked, names, true, deadline);
                if (!attempts.failures().isEmpty()) {
                    Map.Entry<Node, Exception> first =
                            attempts.failures().entrySet().iterator().next();
                    return Answers.failed(
                            topics,
                            unconfirmed(
                                    names.get(0), "broker " + first.getKey() + " did not answer", first.getValue()));
                }
                layouts.addAll(attempts.answers().values());
                named = attempts.answers().values().stream()
                        .flatMap(layout -> layout.brokers().values().stream())
                        .toList();
            }
        }
        return layouts.isEmpty()
                ? Answers.failed(topics, unconfirmed(names.get(0), "no broker is known to be alive", null))
                : tally(names, layouts);
    }

    private static Answers<String, TopicInfo> tally(List<String> topics, List<ClusterLayout> layouts) {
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
