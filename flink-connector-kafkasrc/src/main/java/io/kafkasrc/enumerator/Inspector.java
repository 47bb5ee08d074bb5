package io.kafkasrc.enumerator;

import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.cluster.ClusterException;
import io.kafkasrc.cluster.OffsetLookup;
import io.kafkasrc.cluster.Survey;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.ClusterView;
import io.kafkasrc.plan.Holdings;
import io.kafkasrc.plan.Note;
import io.kafkasrc.plan.Reconciler;
import io.kafkasrc.plan.Reconciliation;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The blocking half of a round: asks the cluster, reconciles, and looks offsets up. It runs on the worker thread. */
final class Inspector {
    private final Cluster cluster;
    private final SourceSettings settings;
    private final InstantSource clock;
    private final OutagePolicy outages;
    private @Nullable ClientSettings client;
    private volatile boolean closed;

    Inspector(Cluster cluster, SourceSettings settings, InstantSource clock) {
        this.cluster = cluster;
        this.settings = settings;
        this.clock = clock;
        this.outages = new OutagePolicy(cluster, clock);
    }

    /**
     * The state that follows {@code state}.
     *
     * @param unresolved splits from earlier rounds that still lack a number
     * @throws SourceException if the source must not go on
     */
    Reconciliation inspect(EnumeratorState state, Holdings holdings, List<Split> unresolved) {
        long began = clock.millis();
        Survey survey = Survey.take(cluster, settings, state, holdings);
        if (state.isBlank() && !survey.view().complete() && !closed) {
            outages.firstContactFailed(survey.troubles());
            return new Reconciliation(state, List.of(), Set.of(), false);
        }
        Reconciliation plan = Reconciler.reconcile(state, settings, survey.view(), holdings);
        List<Note> failures = plan.notes(Note.Level.FAILURE);
        if (!failures.isEmpty()) {
            throw new SourceException(Summary.lines(failures));
        }
        EnumeratorState planned = plan.state();
        if (state.isBlank()) {
            // A reader cannot tell a missing permission from one that is about to arrive, and would wait for minutes.
            List<ClusterException> missing =
                    cluster.missingPermissions(planned.topics().keySet());
            if (!missing.isEmpty()) {
                outages.firstContactFailed(missing);
            }
        }
        List<Split> open = Stream.concat(planned.unassigned().stream(), unresolved.stream())
                .filter(split -> !split.isResolved() && planned.isCurrent(split))
                .filter(split -> canLookUp(split, planned, survey.view()))
                .toList();
        OffsetLookup.Result found =
                new OffsetLookup(cluster, settings, client(), began).resolve(open, leaderless(open, survey.view()));

        List<ClusterException> troubles = join(survey.troubles(), found.troubles());
        if (!closed) {
            outages.roundEnded(troubles, state.isBlank());
        }
        return new Reconciliation(
                planned.issue(found.changed()),
                join(plan.notes(), found.notes()),
                plan.needPositions(),
                plan.settled() && troubles.isEmpty());
    }

    /** Any thread: cuts a round short. Its calls fail, which is no outage. */
    void close() {
        closed = true;
        cluster.close();
    }

    /** Offsets are asked for by name, so the name must stand for the topic that the split is of. */
    private static boolean canLookUp(Split split, EnumeratorState state, ClusterView view) {
        TopicState known = state.topicOf(split.partition());
        TopicInfo info = view.topics().get(split.partition().topic());
        return info != null && info.exists() && !known.dormant() && Objects.equals(known.id(), info.id());
    }

    private static Set<TopicPartition> leaderless(List<Split> splits, ClusterView view) {
        Set<TopicPartition> leaderless = new HashSet<>();
        for (Split split : splits) {
            TopicPartition partition = split.partition();
            TopicInfo info = view.topics().getOrDefault(partition.topic(), TopicInfo.ABSENT);
            if (partition.partition() >= info.partitions() || info.leaderless().contains(partition.partition())) {
                leaderless.add(partition);
            }
        }
        return leaderless;
    }

    private ClientSettings client() {
        if (client == null) {
            client = settings.client().load();
        }
        return client;
    }

    private static <T> List<T> join(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
