package io.kafkasrc.reader;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cluster.Cluster;
import io.kafkasrc.fetch.LogStatus;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks up the end of partitions that no fetch has told of lately, so that lag stays true under back-pressure and for
 * paused splits. It runs on a background thread, since the task thread may be the one that is stuck.
 */
final class LagLookup implements Runnable {
    static final long INTERVAL_MILLIS = 3000;

    private static final Logger LOG = LoggerFactory.getLogger(LagLookup.class);

    /** Longer than a healthy reader takes between two fetches of a partition. */
    private static final long STALE_MILLIS = 2000;

    private final SplitLedger ledger;
    private final Cluster cluster;
    private final IsolationLevel isolation;
    private final Clock clock;

    LagLookup(SplitLedger ledger, Cluster cluster, IsolationLevel isolation, Clock clock) {
        this.ledger = ledger;
        this.cluster = cluster;
        this.isolation = isolation;
        this.clock = clock;
    }

    @Override
    public void run() {
        long now = clock.relativeTimeMillis();
        Map<TopicPartition, OpenSplit> stale = new HashMap<>();
        for (OpenSplit split : ledger.all()) {
            if (needsLookup(split, now)) {
                stale.put(split.partition(), split);
            }
        }
        if (stale.isEmpty()) {
            return;
        }
        try {
            cluster.logEnds(stale.keySet(), isolation)
                    .values()
                    .forEach((partition, end) ->
                            requireNonNull(stale.get(partition)).lookedUp(new LogStatus(end, end, -1, now)));
        } catch (RuntimeException e) {
            // Letting it out would end all later look-ups. The fetcher reports trouble with brokers.
            LOG.debug("The ends of {} partitions could not be looked up.", stale.size(), e);
        }
    }

    private static boolean needsLookup(OpenSplit split, long now) {
        if (!split.isResolved() || split.dormant || split.isInDoubt()) {
            return false;
        }
        LogStatus status = split.status();
        return status == null || (now - status.seenAt() >= STALE_MILLIS && status.readableEnd() < split.stop());
    }
}
