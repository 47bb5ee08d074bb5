package io.kafkasrc.reader;

import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.fetch.LogStatus;
import io.kafkasrc.plan.Hindsight;
import io.kafkasrc.state.ReaderEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks over all splits on a timer, for what only time reveals: a read that waits, logs that grew, and topics in doubt. */
final class SplitWatch {
    private static final Logger LOG = LoggerFactory.getLogger(SplitWatch.class);

    private static final long DOUBT_INTERVAL_MILLIS = 2000;

    private final SplitLedger ledger;
    private final SourceReaderContext context;
    private final boolean tellsEnds;
    private final LogThrottle throttle = new LogThrottle();
    private @Nullable Long doubtSentAt;

    SplitWatch(SplitLedger ledger, SourceSettings.Scan scan, SourceReaderContext context) {
        this.tellsEnds = Hindsight.isNeeded(scan);
        this.ledger = ledger;
        this.context = context;
    }

    void sweep(long now) {
        if (tellsEnds) {
            tellEnds();
        }
        Set<String> inDoubt = new HashSet<>();
        for (OpenSplit split : ledger.all()) {
            if (split.isDone()) {
                continue;
            }
            if (split.isInDoubt()) {
                inDoubt.add(split.partition().topic());
            }
            reportWait(split, now);
        }
        if (!inDoubt.isEmpty() && (doubtSentAt == null || now - doubtSentAt >= DOUBT_INTERVAL_MILLIS)) {
            doubtSentAt = now;
            context.sendSourceEventToCoordinator(new ReaderEvent.TopicsInDoubt(inDoubt));
        }
    }

    /** The enumerator remembers them when this task has failed. */
    private void tellEnds() {
        List<ReaderEvent.LogEnd> ends = new ArrayList<>();
        for (OpenSplit split : ledger.all()) {
            long end = split.knownEnd();
            if (end > split.toldEnd) {
                split.toldEnd = end;
                ends.add(new ReaderEvent.LogEnd(split.partition(), split.split().topicId(), end));
            }
        }
        if (!ends.isEmpty()) {
            context.sendSourceEventToCoordinator(new ReaderEvent.LogsGrew(ends));
        }
    }

    private void reportWait(OpenSplit split, long now) {
        LogStatus status = split.stop() == Long.MAX_VALUE ? null : split.status();
        if (status != null && split.next() >= status.readableEnd() && throttle.due(split.partition(), now)) {
            LOG.warn(
                    "The read of {} is to stop at offset {}, but waits at offset {} for {}.",
                    split.partition(),
                    split.stop(),
                    split.next(),
                    status.readableEnd() < status.highWatermark()
                            ? "an open transaction to end"
                            : "records that are not written yet");
        }
    }
}
