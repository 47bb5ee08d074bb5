package io.kafkasrc.reader;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.fetch.Delivery;
import io.kafkasrc.fetch.Feed;
import io.kafkasrc.fetch.Fetcher;
import io.kafkasrc.fetch.Patience;
import io.kafkasrc.fetch.Slice;
import io.kafkasrc.metrics.ReaderMetrics;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.ReaderEvent;
import io.kafkasrc.state.Split;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.UserCodeClassLoader;
import org.apache.kafka.common.IsolationLevel;

/**
 * Reads the splits that it is given. Flink calls every method on the task thread.
 *
 * <p>It implements {@link SourceReader} directly, since {@code SourceReaderBase} would bound its queue in elements
 * rather than bytes, and cost a hand-over per record.
 *
 * @param <T> the type of the values that it emits
 */
public final class KafkaReader<T> implements SourceReader<T, Split> {
    private final SourceReaderContext context;
    private final SourceSettings settings;
    private final RecordDecoder<T> decoder;
    private final ReaderServices services;
    private final Fetcher fetcher;
    private final IsolationLevel isolation;
    private final long limit;

    private final Inbox inbox = new Inbox();
    private final RightOfWay rightOfWay = new RightOfWay();
    private final SplitOutputs<T> outputs = new SplitOutputs<>();
    private final SplitLedger ledger;
    private final SplitWatch watch;
    private final EventTimeWatch eventTime;
    private final GapHandler gaps;
    private final Committer committer;
    private final Allowance allowance;
    private final BadRecords badRecords;
    private final Emitter<T> emitter;
    private final SliceReader<T> slices;

    private final AtomicBoolean tickDue = new AtomicBoolean();
    private long bytesSinceRest;
    private boolean reported;
    private boolean outputsStale;
    private boolean noMoreSplits;

    /** A reader that will close {@code decoder} and {@code services}. The decoder is opened here. */
    public KafkaReader(
            SourceReaderContext context, SourceSettings settings, RecordDecoder<T> decoder, ReaderServices services)
            throws Exception {
        this.context = context;
        this.settings = settings;
        this.decoder = decoder;
        this.services = services;
        this.fetcher = services.fetcher();
        this.limit = Objects.requireNonNullElse(settings.scan().limit(), Long.MAX_VALUE);
        ClientSettings client = settings.client().load();
        isolation = client.isolation();
        ReaderMetrics metrics = new ReaderMetrics(
                context.metricGroup(), fetcher.stats(), client.flag(ClientSettings.REGISTER_METRICS, true));
        ledger = new SplitLedger(metrics);
        watch = new SplitWatch(ledger, settings.scan(), context);
        eventTime = new EventTimeWatch(ledger, settings, context, metrics);
        gaps = new GapHandler(ledger, settings.policies().onDataLoss(), services, inbox, metrics);
        committer = new Committer(settings.commits(), ledger, services, metrics);
        allowance = new Allowance(settings.flow(), context, services, inbox);
        badRecords = new BadRecords(settings, services, metrics);
        emitter = new Emitter<>(decoder, badRecords);
        slices = new SliceReader<>(emitter, metrics, services.clock());
        fetcher.listen(inbox::wake, this::giveWayToCheckpoint);
        try {
            decoder.open(new DecoderContext(
                    context.metricGroup().addGroup("deserializer"), context.getUserCodeClassLoader()));
        } catch (Exception e) {
            // Flink has no reader to close.
            IOUtils.closeQuietly(this);
            throw e;
        }
    }

    private record DecoderContext(MetricGroup getMetricGroup, UserCodeClassLoader getUserCodeClassLoader)
            implements InitializationContext {}

    @Override
    public void start() {
        Duration autoCommit = settings.commits().autoInterval();
        long tick = Math.max(
                10, Math.min(eventTime.intervalMillis(), autoCommit == null ? Long.MAX_VALUE : autoCommit.toMillis()));
        services.every(tick, () -> {
            tickDue.set(true);
            inbox.wake();
        });
        services.every(
                LagLookup.INTERVAL_MILLIS, new LagLookup(ledger, services.cluster(), isolation, services.clock()));
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
        inbox.runPosted();
        if (!reported || tickDue.get() || outputsStale || ledger.hasChanges()) {
            catchUp(output);
        }
        OpenSplit split = slices.current();
        if (emitter.values() >= limit || (split == null && ledger.isAllDone() && noMoreSplits)) {
            return finish();
        }
        if (split == null) {
            Delivery delivery = fetcher.poll();
            if (delivery == null) {
                bytesSinceRest = 0;
                return inbox.nothingFound();
            }
            take(delivery);
            return InputStatus.MORE_AVAILABLE;
        }
        int allowed = allowance.allow((int) Math.min(slices.burst(), limit - emitter.values()));
        if (allowed == 0) {
            return inbox.nothingFound();
        }
        allowance.spend(slices.read(allowed));
        giveWayToCheckpoint(bytesSinceRest);
        if (split.isDone()) {
            ledger.touch(split);
        }
        return InputStatus.MORE_AVAILABLE;
    }

    /** The fetcher's thread calls this too. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed rests on it.
    private void giveWayToCheckpoint(long bytesWorkedOn) {
        if (rightOfWay.isWithOthers(services.clock(), bytesWorkedOn)) {
            Thread.yield();
        }
    }

    /** Does what has come up since the last poll, apart from reading. */
    private void catchUp(ReaderOutput<T> output) {
        if (!reported) {
            // Not in start(): HybridSource adds restored splits after that.
            reported = true;
            context.sendSourceEventToCoordinator(new ReaderEvent.Report(snapshot(), true));
        }
        if (tickDue.getAndSet(false)) {
            long now = services.clock().relativeTimeMillis();
            watch.sweep(now);
            eventTime.sweep(now);
            committer.tick(now);
        }
        if (outputsStale || ledger.hasChanges()) {
            outputsStale = false;
            List<OpenSplit> changed = ledger.takeChanges();
            // A reader that is about to finish must not look idle to a source that follows it in a HybridSource.
            boolean finishing = settings.scan().stop() != null && ledger.isAllDone();
            outputs.update(changed, output, ledger.isSettled() && !finishing);
            updateFeeds(changed);
        }
    }

    private void updateFeeds(List<OpenSplit> changed) {
        List<Feed> opened = new ArrayList<>();
        for (OpenSplit split : changed) {
            if (split.isDone() || split.held || split.underInquiry || !split.isResolved() || outputs.isPaused(split)) {
                split.closeFeed();
            } else if (split.feed() == null) {
                opened.add(split.openFeed());
            }
        }
        Patience unpaused = settings.flow().partitionIdleTimeout() == null ? Patience.LONG : Patience.USUAL;
        fetcher.setPatience(outputs.anyPaused() ? Patience.BRIEF : unpaused);
        if (!opened.isEmpty()) {
            fetcher.open(opened);
        }
    }

    private void take(Delivery delivery) throws Exception {
        if (delivery instanceof Slice slice) {
            if (slice.feed().isClosed()) {
                slice.release();
                return;
            }
            OpenSplit split = owner(slice.feed());
            split.fruitlessInquiries = 0;
            if (split.idle) {
                split.idle = false;
                ledger.touch(split);
            }
            bytesSinceRest += slices.open(slice, split);
        } else if (delivery instanceof Delivery.OutOfRange outOfRange
                && !outOfRange.feed().isClosed()) {
            gaps.outOfRange(owner(outOfRange.feed()));
        } else if (delivery instanceof Delivery.Diverged diverged
                && !diverged.feed().isClosed()) {
            gaps.diverged(owner(diverged.feed()), diverged.offset());
        } else if (delivery instanceof Delivery.Failure failure && failure.matters()) {
            ExceptionUtils.rethrowException(failure.cause());
        }
    }

    private OpenSplit owner(Feed openFeed) {
        return requireNonNull(ledger.get(openFeed.partition()));
    }

    private InputStatus finish() {
        if (!ledger.isSettled() || allowance.isAwaitingAnswer()) {
            return inbox.nothingFound();
        }
        ledger.all().forEach(OpenSplit::closeFeed);
        badRecords.flush();
        // HybridSource polls on while the reader is available, and sends its coordinator an event each time.
        inbox.nothingFound();
        return InputStatus.END_OF_INPUT;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return inbox.available();
    }

    @Override
    public void addSplits(List<Split> splits) {
        if (splits.stream().anyMatch(split -> split.origin() != Split.Origin.RESTORED && !split.isFinished())) {
            // The fetcher can load its classes and log in while the splits are set up.
            fetcher.prepare();
        }
        ledger.add(splits).forEach(eventTime::discovered);
        inbox.wake();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof EnumeratorEvent.Keep keep) {
            ledger.keep(keep);
            committer.setCheckpointing(keep.checkpointing());
            outputsStale = true;
        } else if (event instanceof EnumeratorEvent.ReportRequest) {
            context.sendSourceEventToCoordinator(new ReaderEvent.Report(snapshot(), false));
        } else if (event instanceof EnumeratorEvent.Permit permit) {
            allowance.receive(permit);
        } else if (event instanceof EnumeratorEvent.TimeReached time) {
            eventTime.sourceReached(time.timestamp());
        }
        inbox.wake();
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        if (!ledger.isSettled()) {
            allowance.goAlone();
        }
        ledger.keepAll();
        inbox.wake();
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        // One slice would pin its whole buffer, so a paused split's slices are dropped and fetched again later.
        toPause.forEach(id -> outputs.pause(id).ifPresent(OpenSplit::closeFeed));
        toResume.forEach(id -> outputs.resume(id).ifPresent(ledger::touch));
        outputsStale = true;
        inbox.wake();
    }

    @Override
    public List<Split> snapshotState(long checkpointId) {
        badRecords.flush();
        committer.snapshot(checkpointId);
        rightOfWay.checkpoint(services.clock().relativeTimeNanos());
        return snapshot();
    }

    private List<Split> snapshot() {
        slices.takeFingerprint();
        return ledger.snapshot();
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        committer.checkpointCompleted(checkpointId);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(committer::finish, slices::release, services::close, badRecords, decoder::close);
    }
}
