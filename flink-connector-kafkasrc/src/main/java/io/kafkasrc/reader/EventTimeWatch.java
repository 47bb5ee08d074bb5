package io.kafkasrc.reader;

import io.kafkasrc.config.LogThrottle;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.ReaderEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks over all splits on a timer: decides which are idle, and reports what holds event time back or came too late. */
final class EventTimeWatch {
    private static final Logger LOG = LoggerFactory.getLogger(EventTimeWatch.class);

    /** How long a partition is silent before the log says that it holds event time back. */
    private static final long SILENCE_WARNING_MILLIS = 30_000;

    private static final int NAMES_PER_WARNING = 10;
    private static final long SHORTEST_INTERVAL_MILLIS = 50;
    private static final long LONGEST_INTERVAL_MILLIS = 1000;

    /** Under back-pressure nothing is fetched, so older news cannot show that a partition is still silent. */
    private static final long FRESH_MILLIS = 1500;

    private final SplitLedger ledger;
    private final @Nullable Duration idleTimeout;
    private final boolean discovers;
    private final SourceReaderContext context;
    private final ReaderMetrics metrics;
    private final LogThrottle throttle = new LogThrottle();
    private ReaderEvent.TimeReached reported = ReaderEvent.TimeReached.START;
    private long sourceTime = -1;

    EventTimeWatch(SplitLedger ledger, SourceSettings settings, SourceReaderContext context, ReaderMetrics metrics) {
        SourceSettings.Scan scan = settings.scan();
        this.ledger = ledger;
        this.idleTimeout = settings.flow().partitionIdleTimeout();
        this.discovers = scan.stop() == null
                && scan.limit() == null
                && !scan.discoveryInterval().isZero();
        this.context = context;
        this.metrics = metrics;
    }

    /** How often {@link #sweep} should run. */
    long intervalMillis() {
        long wanted = idleTimeout == null ? Long.MAX_VALUE : idleTimeout.toMillis() / 4;
        return Math.max(SHORTEST_INTERVAL_MILLIS, Math.min(LONGEST_INTERVAL_MILLIS, wanted));
    }

    /** The source as a whole has got to this Kafka timestamp. */
    void sourceReached(long timestamp) {
        sourceTime = timestamp;
    }

    /** Has a split whose partition is new to the reader count the records that are behind the source. */
    void discovered(OpenSplit split) {
        if (sourceTime >= 0) {
            split.lateBefore = sourceTime;
        }
    }

    void sweep(long now) {
        List<OpenSplit> silent = new ArrayList<>();
        for (OpenSplit split : ledger.all()) {
            reportLateRecords(split, now);
            if (split.isDone()) {
                continue;
            }
            if (idleTimeout != null) {
                decideIdleness(split, idleTimeout, now);
            } else if (!split.silenceNoted && split.quietMillis() >= SILENCE_WARNING_MILLIS) {
                SourceOutput<?> output = split.output;
                split.silenceNoted =
                        output == null || !FlinkWatermarks.isInUse(output) || FlinkWatermarks.hasIdleTimer(output);
                if (!split.silenceNoted) {
                    silent.add(split);
                }
            }
        }
        reportSilence(silent, now);
        if (discovers && ledger.isSettled()) {
            reportTime();
        }
    }

    private void decideIdleness(OpenSplit split, Duration timeout, long now) {
        boolean idle =
                split.quietMillis() >= timeout.toMillis() && (split.idle || split.hasNewsSince(now - FRESH_MILLIS));
        if (idle != split.idle) {
            split.idle = idle;
            ledger.touch(split);
        }
    }

    /** Moves as the reader's watermark does: with the slowest split, or to the fastest once all are idle, and never back. */
    private void reportTime() {
        OptionalLong slowest = ledger.all().stream()
                .filter(OpenSplit::holdsEventTime)
                .mapToLong(OpenSplit::timestamp)
                .min();
        long reached = slowest.orElseGet(() ->
                ledger.all().stream().mapToLong(OpenSplit::timestamp).max().orElse(-1));
        ReaderEvent.TimeReached time =
                new ReaderEvent.TimeReached(Math.max(reached, reported.timestamp()), slowest.isEmpty());
        if (time.timestamp() != reported.timestamp() || time.idle() != reported.idle()) {
            reported = time;
            context.sendSourceEventToCoordinator(time);
        }
    }

    private void reportLateRecords(OpenSplit split, long now) {
        if (split.lateRecords == 0) {
            return;
        }
        metrics.lateRecords(split.lateRecords);
        SourceOutput<?> output = split.output;
        if ((output == null || FlinkWatermarks.isInUse(output)) && throttle.due("late", now)) {
            LOG.warn(
                    "The newly discovered partition {} delivered {} records that are older than what was read before it"
                            + " was found. They were emitted, but windows may drop them as late. A shorter"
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
        silent.forEach(split -> split.silenceNoted = true);
        LOG.warn(
                "No record has arrived for {} s in {}{}. A silent partition holds event time back, so that windows do"
                        + " not fire. To let it move on, set 'scan.partition-idle-timeout' or call setPartitionIdleTimeout.",
                SILENCE_WARNING_MILLIS / 1000,
                silent.stream()
                        .map(split -> split.partition().toString())
                        .sorted()
                        .limit(NAMES_PER_WARNING)
                        .collect(Collectors.joining(", ")),
                silent.size() > NAMES_PER_WARNING ? " and " + (silent.size() - NAMES_PER_WARNING) + " more" : "");
    }
}
