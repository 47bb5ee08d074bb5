package io.kafkasrc.enumerator;

import io.kafkasrc.batch.Run;
import io.kafkasrc.cluster.FakeCluster;
import io.kafkasrc.cluster.FakeTopic;
import io.kafkasrc.fetch.Delivery;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.fetch.FetchStats;
import io.kafkasrc.fetch.Fetcher;
import io.kafkasrc.fetch.LogStatus;
import io.kafkasrc.fetch.Patience;
import io.kafkasrc.fetch.Slice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;

/** Fetches from a {@link FakeCluster} as it is polled, a few records from each feed in turn. */
final class FakeFetcher implements Fetcher {
    private static final FetchStats STATS = new FetchStats();

    private final FakeCluster cluster;
    private final Map<Feed, Long> positions = new LinkedHashMap<>();

    FakeFetcher(FakeCluster cluster) {
        this.cluster = cluster;
    }

    Set<Feed> openFeeds() {
        positions.keySet().removeIf(Feed::isClosed);
        return positions.keySet();
    }

    @Override
    public void open(List<Feed> feeds) {
        feeds.forEach(feed -> positions.put(feed, feed.from()));
    }

    @Override
    public Delivery poll() {
        for (Feed feed : List.copyOf(openFeeds())) {
            Delivery delivery = fetch(feed);
            if (delivery != null) {
                return delivery;
            }
        }
        return null;
    }

    private Delivery fetch(Feed feed) {
        FakeTopic topic = cluster.topics.get(feed.partition().topic());
        int partition = feed.partition().partition();
        boolean unknown = topic == null
                || partition >= topic.logs().size()
                || (feed.topicId() != null && !feed.topicId().equals(topic.id()));
        if (cluster.outage != null || unknown || topic.log(partition).leaderless) {
            feed.lose(cluster.outage == null && unknown);
            return null;
        }
        if (positions.get(feed) < topic.log(partition).start) {
            positions.remove(feed);
            return new Delivery.OutOfRange(feed);
        }
        long end = topic.log(partition).end;
        feed.confirm(new LogStatus(end, end, -1, 0));
        long from = positions.get(feed);
        long until = Math.min(Math.min(end, feed.stop()), from + 3);
        if (until <= from) {
            return null;
        }
        positions.remove(feed);
        positions.put(feed, until);
        byte[] batch = topic.batch(from, until);
        return Slice.of(feed, batch, new Run(0, batch.length, Run.Form.READY, from, until, 0, -1, -1), 0);
    }

    @Override
    public void listen(Runnable onDelivery, IntConsumer afterStep) {}

    @Override
    public void prepare() {}

    @Override
    public void setPatience(Patience patience) {}

    @Override
    public FetchStats stats() {
        return STATS;
    }

    @Override
    public void close() {}
}
