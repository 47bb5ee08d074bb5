package io.kafkasrc.reader;

import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.Gap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out why an offset is not in the log, and applies {@code scan.on-data-loss}. */
final class GapHandler {
    private static final Logger LOG = LoggerFactory.getLogger(GapHandler.class);
    private static final long RETRY_MILLIS = 500;

    /** How often a leader may refuse an offset that its log has before the epoch is taken to be the reason. */
    private static final int MAX_FRUITLESS_INQUIRIES = 5;

    private final SplitLedger ledger;
    private final OnDataLoss policy;
    private final ReaderServices services;
    private final Inbox inbox;
    private final ReaderMetrics metrics;
    private final List<OpenSplit> waiting = new ArrayList<>();
    private boolean asking;

    GapHandler(SplitLedger ledger, OnDataLoss policy, ReaderServices services, Inbox inbox, ReaderMetrics metrics) {
        this.ledger = ledger;
        this.policy = policy;
        this.services = services;
        this.inbox = inbox;
        this.metrics = metrics;
    }

    void diverged(OpenSplit split, long offset) {
        split.closeFeed();
        accept(split, new Gap(split.partition(), Gap.Cause.DIVERGED, split.next(), offset));
    }

    /** The broker's error does not say where the log now lies, so that is looked up. */
    void outOfRange(OpenSplit split) {
        split.closeFeed();
        split.underInquiry = true;
        waiting.add(split);
        ask();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The result comes through the inbox.
    private void ask() {
        if (asking || waiting.isEmpty()) {
            return;
        }
        asking = true;
        List<OpenSplit> asked = List.copyOf(waiting);
        waiting.clear();
        List<TopicPartition> partitions =
                asked.stream().map(OpenSplit::partition).distinct().toList();
        long delay = asked.stream().anyMatch(split -> split.fruitlessInquiries > 0) ? RETRY_MILLIS : 0;
        services.background()
                .schedule(
                        () -> {
                            Map<TopicPartition, Long> starts = new HashMap<>();
                            Map<TopicPartition, Long> ends = new HashMap<>();
                            try {
                                starts.putAll(
                                        services.cluster().logStarts(partitions).values());
                                ends.putAll(services.cluster()
                                        .logEnds(partitions, IsolationLevel.READ_UNCOMMITTED)
                                        .values());
                            } finally {
                                inbox.post(() -> {
                                    asking = false;
                                    asked.forEach(split -> conclude(
                                            split, starts.get(split.partition()), ends.get(split.partition())));
                                    ask();
                                });
                            }
                        },
                        delay,
                        TimeUnit.MILLISECONDS);
    }

    /** Where there is no verdict the split is fetched again, which brings it back here if the trouble lasts. */
    private void conclude(OpenSplit split, @Nullable Long start, @Nullable Long end) {
        split.underInquiry = false;
        ledger.touch(split);
        if (split.isDone()) {
            return;
        }
        long position = split.next();
        if (start == null || end == null) {
            split.fruitlessInquiries = 1;
        } else if (position < start && split.followsLogStart) {
            LOG.info("{} starts at offset {}, as its log no longer has offset {}.", split.partition(), start, position);
            split.moveTo(start, -1);
            ledger.touch(split);
        } else if (position < start) {
            accept(split, new Gap(split.partition(), Gap.Cause.DELETED, position, Math.min(start, split.stop())));
        } else if (++split.fruitlessInquiries > 1 && position > end) {
            // A leader that has just taken over can report an end that is too low, hence the second look.
            accept(split, new Gap(split.partition(), Gap.Cause.BEYOND_END, position, start));
        } else if (split.fruitlessInquiries > MAX_FRUITLESS_INQUIRIES && split.hasEpoch()) {
            accept(split, new Gap(split.partition(), Gap.Cause.DIVERGED, position, position));
        }
    }

    private void accept(OpenSplit split, Gap gap) {
        if (policy == OnDataLoss.FAIL) {
            throw gap.toFailure();
        }
        LOG.warn(
                "{} Going on from offset {}, as 'scan.on-data-loss' = 'continue' allows.",
                gap.describe(),
                gap.resumeAt());
        metrics.gap(gap.skipped());
        split.fruitlessInquiries = 0;
        split.moveTo(gap.resumeAt(), -1);
        ledger.touch(split);
    }
}
