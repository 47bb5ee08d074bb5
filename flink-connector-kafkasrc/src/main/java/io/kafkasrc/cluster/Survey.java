package io.kafkasrc.cluster;

import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import io.kafkasrc.plan.ClusterView;
import io.kafkasrc.plan.Holdings;
import io.kafkasrc.plan.Scope;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.plan.Verdict;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Fingerprint;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;

/**
 * Everything that a reconciliation needs to know from the cluster.
 *
 * @param troubles why parts of the view are missing
 */
public record Survey(ClusterView view, List<ClusterException> troubles) {

    /** Asks {@code cluster} about the topics that are subscribed to or in {@code state}. */
    public static Survey take(Cluster cluster, SourceSettings settings, EnumeratorState state, Holdings holdings) {
        try {
            return new Surveyor(cluster, settings, state).take(holdings);
        } catch (ClusterException e) {
            return new Survey(ClusterView.SILENT, List.of(e));
        }
    }

    private static final class Surveyor {
        private final Cluster cluster;
        private final SourceSettings settings;
        private final EnumeratorState state;
        private final Map<String, TopicInfo> topics = new HashMap<>();
        private final List<ClusterException> troubles = new ArrayList<>();

        Surveyor(Cluster cluster, SourceSettings settings, EnumeratorState state) {
            this.cluster = cluster;
            this.settings = settings;
            this.state = state;
        }

        Survey take(Holdings holdings) {
            Subscription subscription = settings.scan().subscription();
            Set<TopicPartition> chosen = subscription instanceof Subscription.Custom custom
                    ? cluster.choosePartitions(custom.subscriber())
                    : Set.of();
            Scope scope = new Scope(settings.scan(), chosen);
            Set<String> visible = subscription instanceof Subscription.Matching ? cluster.listTopics() : Set.of();
            record(cluster.describe(namesToDescribe(scope, visible)));

            List<String> surprises = topics.entrySet().stream()
                    .filter(topic -> isSurprise(topic.getKey(), topic.getValue(), scope))
                    .map(Map.Entry::getKey)
                    .toList();
            if (!surprises.isEmpty()) {
                surprises.forEach(topics::remove);
                record(cluster.describeOnEveryBroker(surprises));
            }
            boolean complete = troubles.isEmpty();
            Map<TopicPartition, Optional<Fingerprint>> samples = sample(holdings);
            return new Survey(new ClusterView(topics, complete, chosen, namesToSuggest(scope), samples), troubles);
        }

        /** A listing hides what we may not see, so a topic in state that it lacks is described all the same. */
        private Set<String> namesToDescribe(Scope scope, Set<String> visible) {
            Set<String> names = new TreeSet<>(scope.listedTopics());
            names.addAll(visible);
            state.topics().forEach((name, topic) -> {
                if (!topic.dormant()) {
                    names.add(name);
                }
            });
            names.removeIf(name -> !scope.includes(name));
            return names;
        }

        private void record(Answers<String, TopicInfo> answers) {
            topics.putAll(answers.values());
            troubles.addAll(answers.failures().values());
        }

        /** Whether believing this answer, from a broker that may be behind, would fail the job or change offsets. */
        private boolean isSurprise(String name, TopicInfo info, Scope scope) {
            TopicState known = state.topics().get(name);
            boolean fails = info.partitions() < scope.partitionsRequired(name)
                    && settings.policies().onMissingTopic() == OnMissingTopic.FAIL;
            if (fails || known == null) {
                return fails;
            }
            if (!info.exists()) {
                return !known.dormant();
            }
            return known.dormant()
                    || known.isReplacedBy(info.id())
                    || (known.id() == null
                            && known.generations().keySet().stream().anyMatch(number -> number >= info.partitions()));
        }

        private Map<TopicPartition, Optional<Fingerprint>> sample(Holdings holdings) {
            Map<TopicPartition, Long> offsets = new HashMap<>();
            if (settings.policies().onTopicReplaced() == OnTopicReplaced.VERIFY) {
                topics.forEach((name, info) -> {
                    TopicState known = state.topics().get(name);
                    if (known != null && info.exists() && known.isReplacedBy(info.id())) {
                        holdings.of(name).ifPresent(splits -> offsets.putAll(Verdict.offsetsToSample(splits, info)));
                    }
                });
            }
            if (offsets.isEmpty()) {
                return Map.of();
            }
            Answers<TopicPartition, Fingerprint> found = cluster.fingerprints(offsets);
            troubles.addAll(found.failures().values());
            Map<TopicPartition, Optional<Fingerprint>> samples = new HashMap<>();
            offsets.keySet().stream()
                    .filter(partition -> !found.failures().containsKey(partition))
                    .forEach(partition -> samples.put(
                            partition, Optional.ofNullable(found.values().get(partition))));
            return samples;
        }

        private Set<String> namesToSuggest(Scope scope) {
            boolean anyAbsent =
                    scope.listedTopics().stream().anyMatch(name -> TopicInfo.ABSENT.equals(topics.get(name)));
            try {
                return anyAbsent && settings.policies().onMissingTopic() == OnMissingTopic.FAIL
                        ? cluster.listTopics()
                        : Set.of();
            } catch (ClusterException e) {
                return Set.of();
            }
        }
    }
}
