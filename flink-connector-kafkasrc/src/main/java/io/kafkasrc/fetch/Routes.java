package io.kafkasrc.fetch;

import io.kafkasrc.state.SourceException;
import io.kafkasrc.wire.ClusterLayout;
import io.kafkasrc.wire.Outcome;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/** Which broker each open feed is fetched from. */
final class Routes {
    private final Map<TopicPartition, Track> tracks = new LinkedHashMap<>();
    private final Map<Integer, Link> links = new LinkedHashMap<>();
    private final Troubles troubles;
    private ClusterLayout layout = new ClusterLayout(Map.of(), Map.of());
    private boolean changed;
    private boolean complete = true;

    Routes(Troubles troubles) {
        this.troubles = troubles;
    }

    /** Adds a feed, and routes it by the last metadata if that knows it. */
    void add(Feed feed, long now) {
        Track track = new Track(feed, now);
        Track replaced = tracks.put(feed.partition(), track);
        if (replaced != null) {
            replaced.end();
        }
        ClusterLayout.Topic topic = layout.topics().get(feed.partition().topic());
        if (topic != null && topic.outcome().kind() == Outcome.Kind.OK && Objects.equals(topic.id(), track.topicId)) {
            route(track, topic);
        }
        changed = true;
    }

    boolean isEmpty() {
        return tracks.isEmpty();
    }

    List<String> topics() {
        return tracks.keySet().stream().map(TopicPartition::topic).distinct().toList();
    }

    /** Takes in fresh metadata. A topic that it is silent about keeps its routes. */
    void update(ClusterLayout fresh) {
        if (fresh.brokers().isEmpty()) {
            return;
        }
        layout = fresh;
        for (Track track : tracks.values()) {
            ClusterLayout.Topic topic =
                    fresh.topics().get(track.feed.partition().topic());
            if (topic != null) {
                route(track, topic);
            }
        }
        changed = true;
    }

    private void route(Track track, ClusterLayout.Topic topic) {
        TopicPartition partition = track.feed.partition();
        ClusterLayout.Leader leader = topic.leaders().get(partition.partition());
        Outcome.Kind kind = topic.outcome().kind();
        if (kind == Outcome.Kind.FATAL) {
            throw new SourceException("The broker refuses to describe topic '" + partition.topic() + "': "
                    + topic.outcome().name() + ".");
        }
        if (kind == Outcome.Kind.DENIED) {
            troubles.denied(partition.topic(), "DESCRIBE");
        }
        boolean replaced = track.topicId != null && topic.id() != null && !track.topicId.equals(topic.id());
        if (kind != Outcome.Kind.OK || replaced || leader == null) {
            track.leader = Track.NO_BROKER;
            track.lose(kind == Outcome.Kind.OK || kind == Outcome.Kind.UNKNOWN);
            return;
        }
        // Without an id, a lower epoch may as well mean that the topic was re-created.
        boolean stale = topic.id() != null
                && track.leaderEpoch != null
                && leader.epoch() != null
                && leader.epoch() < track.leaderEpoch;
        if (!stale) {
            track.fetchById = topic.id() != null;
            track.topicId = track.topicId != null ? track.topicId : topic.id();
            track.leader = leader.brokerId();
            track.leaderEpoch = leader.epoch();
        }
    }

    /** A track ended, or its source changed. */
    void touch() {
        changed = true;
    }

    /** Whether every feed had a broker at the last {@link #regroup}. */
    boolean isComplete() {
        return complete;
    }

    Collection<Link> links() {
        return links.values();
    }

    /** Brings the links up to date with the tracks, if anything changed. */
    void regroup() {
        if (!changed) {
            return;
        }
        changed = false;
        complete = true;
        tracks.values().removeIf(Track::isOver);
        links.values().forEach(link -> link.tracks.clear());
        for (Track track : tracks.values()) {
            if (track.replica != Track.NO_BROKER && !layout.brokers().containsKey(track.replica)) {
                // The follower may have started since the last look-up.
                track.lose(false);
                complete = false;
            }
            Node node = layout.brokers().get(track.source());
            if (node == null) {
                track.link = null;
                track.lose(track.feed.isInDoubt());
                complete = false;
                continue;
            }
            Link link = links.computeIfAbsent(node.id(), id -> new Link(node));
            link.node = node;
            link.tracks.add(track);
            track.link = link;
        }
        links.values().removeIf(link -> link.tracks.isEmpty() && link.inFlight() == 0);
        if (complete) {
            troubles.needOnly(links.values().stream().map(link -> link.node).toList());
        }
    }
}
