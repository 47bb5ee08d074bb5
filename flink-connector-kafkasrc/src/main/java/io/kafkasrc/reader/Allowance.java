package io.kafkasrc.reader;

import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.ReaderEvent;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** How many records the reader may read: under the source's rate limit, and toward its checkpoint trigger count. */
final class Allowance {
    /** Each reader reports this often per trigger count, which keeps the count about right without a message per record. */
    private static final int REPORTS_PER_TRIGGER = 8;

    private static final int OWN_PERMITS_PER_SECOND = 10;

    private final SourceReaderContext context;
    private final ReaderServices services;
    private final Inbox inbox;
    private final long recordsPerSecond;
    private final boolean limited;
    private final long reportEvery;

    private long permitted;
    private long granted;
    private boolean awaitingAnswer;
    private boolean awaitingDelay;
    private boolean alone;
    private long unreported;

    Allowance(SourceSettings.Flow flow, SourceReaderContext context, ReaderServices services, Inbox inbox) {
        this.context = context;
        this.services = services;
        this.inbox = inbox;
        Long rate = flow.recordsPerSecond();
        this.limited = rate != null;
        this.recordsPerSecond = rate == null ? 0 : rate;
        Long triggerCount = flow.checkpointTriggerCount();
        this.reportEvery = triggerCount == null
                ? Long.MAX_VALUE
                : Math.max(1, triggerCount / REPORTS_PER_TRIGGER / context.currentParallelism());
    }

    /** How many of {@code wanted} records, which are there to be read, may be read now. */
    int allow(int wanted) {
        if (!limited) {
            return wanted;
        }
        if (permitted == 0) {
            permitted = granted;
            granted = 0;
        }
        // The next permit is asked for while this one is used, so that the round trip costs no time.
        if (granted == 0 && !awaitingAnswer && !awaitingDelay) {
            requestPermit();
        }
        return (int) Math.min(wanted, permitted);
    }

    private void requestPermit() {
        if (alone) {
            double share = (double) recordsPerSecond / context.currentParallelism();
            long records = (long) Math.ceil(share / OWN_PERMITS_PER_SECOND);
            receive(new EnumeratorEvent.Permit(records, Duration.ofNanos((long) (1e9 * records / share))));
        } else {
            awaitingAnswer = true;
            context.sendSourceEventToCoordinator(new ReaderEvent.PermitRequest());
        }
    }

    /** No enumerator will answer, as when {@code HybridSource} has moved on, so the reader keeps to an even share. */
    void goAlone() {
        alone = true;
    }

    void spend(int records) {
        permitted -= limited ? records : 0;
        unreported += records;
        if (unreported >= reportEvery) {
            context.sendSourceEventToCoordinator(new ReaderEvent.Progress(unreported));
            unreported = 0;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The result comes through the inbox.
    void receive(EnumeratorEvent.Permit permit) {
        awaitingAnswer = false;
        awaitingDelay = true;
        services.background()
                .schedule(
                        () -> inbox.post(() -> {
                            awaitingDelay = false;
                            granted += permit.records();
                        }),
                        permit.delay().toNanos(),
                        TimeUnit.NANOSECONDS);
    }

    /** An answer to a task that has finished would make Flink fail it over. */
    boolean isAwaitingAnswer() {
        return awaitingAnswer;
    }
}
