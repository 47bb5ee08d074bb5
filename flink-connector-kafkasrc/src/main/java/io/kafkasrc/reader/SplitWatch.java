package io.kafkasrc.reader;

import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.fetch.LogStatus;
import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.ReaderEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks over all splits on a timer, for what only time reveals: silence, waiting, and topics in doubt. */
final class SplitWatch {
    private static final Logger LOG = LoggerFactory.getLogger(SplitWatch.class);

    /** How long a partition is silent before the log says that it holds event time back. */
    private static final long SILENCE_WARNING_MILLIS = 30_000;

    private static final long DOUBT_INTERVAL_MILLIS = 2000;

    /** Long enough for Flink's periodic watermark to have followed the last record. */
    private static final long SETTLE_MILLIS = 1000;

    private static final int NAMES_PER_WARNING = 10;

    private final SplitLedger ledger;
    private final @Nullable Duration idleTimeout;
    private final SourceReaderContext context;
    private final ReaderMetrics metrics;
    private final LogThrottle throttle = new LogThrottle();
    private @Nullable Long doubtSentAt;
    private long eventTime = -1;

    SplitWatch(SplitLedger ledger, @Nullable Duration idleTimeout, SourceReaderContext context, ReaderMetrics metrics) {
        this.ledger = ledger;
        this.idleTimeout = idleTimeout;
        this.context = context;
        this.metrics = metrics;
    }

    /** How often {@link #sweep} should run. */
    long intervalMillis() {
        return idleTimeout == null ? 1000 : Math.max(50, Math.min(1000, idleTimeout.toMillis() / 4));
    }

    void sweep(long now) {
        Set<String> inDoubt = new HashSet<>();
        List<OpenSplit> silent = new ArrayList<>();
        for (OpenSplit split : ledger.all()) {
            reportLateRecords(split, now);
            if (split.isDone()) {
                continue;
            }
            long quiet = split.quietMillis();
            boolean idle = idleTimeout != null && quiet >= idleTimeout.toMillis();
            if (idle != split.idle) {
                split.idle = idle;
                ledger.touch(split);
            }
            if (idleTimeout == null && quiet >= SILENCE_WARNING_MILLIS && !split.silenceReported) {
                silent.add(split);
            }
            if (split.isInDoubt()) {
                inDoubt.add(split.partition().topic());
            }
            reportWait(split, now);
        }
        reportSilence(silent, now);
        if (!inDoubt.isEmpty() && (doubtSentAt == null || now - doubtSentAt >= DOUBT_INTERVAL_MILLIS)) {
            doubtSentAt = now;
            context.sendSourceEventToCoordinator(new ReaderEvent.TopicsInDoubt(inDoubt));
        }
        eventTime = Math.max(eventTime, slowestTimestamp().orElse(-1));
    }

    private OptionalLong slowestTimestamp() {
        return ledger.all().stream()
                .filter(OpenSplit::holdsEventTime)
                .mapToLong(OpenSplit::timestamp)
                .min();
    }

    /**
     * About where event time stands, by Kafka timestamps, or negative if it has not begun. A reader cannot see the
     * watermark itself. If it has no split that holds event time, others drive it, and are taken to be up to date.
     */
    long estimateEventTime(long wallClock) {
        return Math.max(eventTime, slowestTimestamp().orElse(wallClock));
    }

    /** Whether every split that holds event time has emitted something, and then had time for a watermark. */
    boolean isAtRest() {
        return ledger.all().stream()
                .filter(OpenSplit::holdsEventTime)
                .allMatch(split -> split.currentOffset() >= 0 && split.quietMillis() >= SETTLE_MILLIS);
    }

    private void reportLateRecords(OpenSplit split, long now) {
        if (split.lateRecords == 0) {
            return;
        }
        metrics.lateRecords(split.lateRecords);
        if (throttle.due("late", now)) {
            LOG.warn(
                    "The newly discovered partition {} delivered {} records that are older than what was read before it was found."
                            + " They were emitted, but windows may drop them as late. A shorter"
                            + " 'scan.topic-partition-discovery.interval' (setDiscoveryInterval) makes them fewer.",
                    split.partition(),
                    split.lateRecords);
        }
        split.lateRecords = 0;
    }

    private void reportSilence(List<OpenSplit> silent, long now) {
        if (silent.isEmpty() || !throttle.due("silence", now)) {
            return;
        }
        silent.forEach(split -> split.silenceReported = true);
        LOG.warn(
                "No record has arrived for {} s in {}{}. If the job uses event time, a silent partition holds it back."
                        + " To let it move on, set 'scan.partition-idle-timeout' or call setPartitionIdleTimeout.",
                SILENCE_WARNING_MILLIS / 1000,
                silent.stream()
                        .map(split -> split.partition().toString())
                        .sorted()
                        .limit(NAMES_PER_WARNING)
                        .collect(Collectors.joining(", ")),
                silent.size() > NAMES_PER_WARNING ? " and " + (silent.size() - NAMES_PER_WARNING) + " more" : "");
    }

    private void reportWait(OpenSplit split, long now) {
        LogStatus status = split.status();
        boolean waits = status != null && split.stop() != Long.MAX_VALUE && split.next() >= status.readableEnd();
        if (status != null && waits && throttle.due(split.partition(), now)) {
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
