package io.kafkasrc.reader;

import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.metrics.ReaderMetrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits positions to the consumer group in the background. A failure is counted, and the next commit makes up for it. */
final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);
    private static final long FINAL_COMMIT_MILLIS = 5000;

    /** Flink does not promise to say what became of each checkpoint, so only so many are remembered. */
    private static final int MAX_PENDING_CHECKPOINTS = 64;

    /** Positions that the group already has are sent again this seldom, which keeps them from expiring. */
    private static final long REPEAT_MILLIS = 10_000;

    private final SourceSettings.Commits settings;
    private final SplitLedger ledger;
    private final ReaderServices services;
    private final ReaderMetrics metrics;
    private final LogThrottle throttle = new LogThrottle();
    private final NavigableMap<Long, List<Commit>> byCheckpoint = new TreeMap<>();
    private boolean automatic;
    private long lastAutomaticAt;

    // Shared with the background thread, under this object's lock. A newer commit replaces one that has not started.
    private @Nullable List<Commit> queued;
    private boolean running;

    /** Until this time the group is taken to have what was last committed. */
    private volatile long trustedUntil = Long.MIN_VALUE;

    private record Commit(OpenSplit split, long position) {}

    Committer(SourceSettings.Commits settings, SplitLedger ledger, ReaderServices services, ReaderMetrics metrics) {
        this.settings = settings;
        this.ledger = ledger;
        this.services = services;
        this.metrics = metrics;
        this.lastAutomaticAt = services.clock().relativeTimeMillis();
    }

    /** With checkpoints, a commit that ran ahead of them could make a fresh start skip records. */
    void setCheckpointing(boolean checkpointing) {
        automatic = !checkpointing && settings.autoInterval() != null;
    }

    void snapshot(long checkpointId) {
        if (settings.onCheckpoint()) {
            byCheckpoint.put(checkpointId, positions());
            if (byCheckpoint.size() > MAX_PENDING_CHECKPOINTS) {
                byCheckpoint.pollFirstEntry();
            }
        }
    }

    void checkpointCompleted(long checkpointId) {
        List<Commit> positions = byCheckpoint.get(checkpointId);
        byCheckpoint.headMap(checkpointId, true).clear();
        if (positions != null) {
            submit(positions);
        }
    }

    void tick(long now) {
        Duration interval = settings.autoInterval();
        if (automatic && interval != null && now - lastAutomaticAt >= interval.toMillis()) {
            lastAutomaticAt = now;
            submit(positions());
        }
    }

    private List<Commit> positions() {
        List<Commit> positions = new ArrayList<>();
        for (OpenSplit split : ledger.all()) {
            // An offset of a topic that is gone or was replaced would mislead whoever starts from the group.
            if (split.isResolved() && !split.held && !split.dormant && !split.isInDoubt()) {
                positions.add(new Commit(split, split.next()));
            }
        }
        return positions;
    }

    private synchronized void submit(List<Commit> positions) {
        if (positions.isEmpty() || (!running && areCommitted(positions))) {
            return;
        }
        queued = positions;
        if (!running) {
            running = true;
            services.background().execute(() -> {
                for (List<Commit> next = take(); next != null; next = take()) {
                    // What was queued during a slow commit may be just what that one has sent.
                    if (!areCommitted(next)) {
                        commit(next);
                    }
                }
            });
        }
    }

    private boolean areCommitted(List<Commit> positions) {
        if (services.clock().relativeTimeMillis() >= trustedUntil) {
            return false;
        }
        for (Commit each : positions) {
            if (each.split().committedOffset() != each.position()) {
                return false;
            }
        }
        return true;
    }

    private synchronized @Nullable List<Commit> take() {
        List<Commit> next = queued;
        queued = null;
        running = next != null;
        notifyAll();
        return next;
    }

    private void commit(List<Commit> positions) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        positions.forEach(each -> offsets.put(each.split().partition(), each.position()));
        long began = services.clock().relativeTimeMillis();
        try {
            services.cluster().commit(offsets);
            positions.forEach(each -> each.split().committed(each.position()));
            trustedUntil = began + REPEAT_MILLIS;
            metrics.commitSucceeded(services.clock().relativeTimeMillis() - began);
        } catch (RuntimeException e) {
            // The group may have taken some of it.
            trustedUntil = Long.MIN_VALUE;
            metrics.commitFailed();
            if (throttle.due("commit", services.clock().relativeTimeMillis())) {
                LOG.warn(
                        "Offsets were not committed to the group; reading goes on, and the next commit tries again. {}",
                        e.getMessage());
            }
        }
    }

    /** Gives the last commit a few seconds, since no later one will make up for it. */
    synchronized void finish() throws InterruptedException {
        if (automatic) {
            submit(positions());
        }
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(FINAL_COMMIT_MILLIS);
        for (long left = deadline - System.nanoTime(); running && left > 0; left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
