package io.kafkasrc.fetch;

import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.ClientSettings;
import io.kafkasrc.config.SettingsWatch;
import io.kafkasrc.wire.Transport;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.jspecify.annotations.Nullable;

/** The {@link Fetcher} that talks to brokers, on an I/O thread of its own that starts when it is first needed. */
public final class BrokerFetcher implements Fetcher {
    private static final long IDLE_POLL_MILLIS = 2000;
    private static final long SET_UP_RETRY_MILLIS = 4000;
    private static final long CLOSE_TIMEOUT_MILLIS = 10_000;

    /** The part of the budget that holds batches decompressed ahead of the reader. */
    private static final int UNPACKED_FRACTION = 6;

    private final ClientProperties properties;
    private final String role;
    private final Clock clock;
    private final FetchStats stats = new FetchStats();
    private final Queue<List<Feed>> opened = new ConcurrentLinkedQueue<>();
    private final Queue<List<Delivery>> delivered = new ConcurrentLinkedQueue<>();
    private final BufferPool fetchedPool;
    private final BufferPool unpackedPool;
    private final Thread thread = new Thread(this::run);

    private Runnable onDelivery = () -> {};
    private IntConsumer afterStep = bytes -> {};
    private Iterator<Delivery> taking = Collections.emptyIterator();
    private volatile @Nullable Transport transport;
    private volatile boolean closed;
    private volatile Patience patience = Patience.USUAL;
    private volatile boolean awaitsFetchRoom;
    private volatile boolean awaitsUnpackRoom;

    /**
     * A fetcher that has not connected yet.
     *
     * @param role names this fetcher in its client id and its thread
     * @param budget the bytes that fetched and decompressed data may take up
     */
    public BrokerFetcher(ClientProperties properties, String role, long budget, Clock clock) {
        this.properties = properties;
        this.role = role;
        this.clock = clock;
        long unpackedBudget = Math.min(budget / UNPACKED_FRACTION, 8 << 20);
        fetchedPool = new BufferPool(budget - unpackedBudget, this::onFetchedReleased);
        unpackedPool = new BufferPool(unpackedBudget, this::onUnpackedReleased);
        stats.measureBuffers(() -> fetchedPool.used() + unpackedPool.used());
        thread.setName("kafkasrc-fetcher-" + role);
        thread.setDaemon(true);
    }

    @Override
    public void listen(Runnable onDelivery, IntConsumer afterStep) {
        this.onDelivery = onDelivery;
        this.afterStep = afterStep;
    }

    @Override
    public void prepare() {
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    @Override
    public void open(List<Feed> feeds) {
        opened.add(feeds);
        prepare();
        wakeup();
    }

    @Override
    public @Nullable Delivery poll() {
        if (!taking.hasNext()) {
            List<Delivery> next = delivered.poll();
            taking = next == null ? Collections.emptyIterator() : next.iterator();
        }
        return taking.hasNext() ? taking.next() : null;
    }

    @Override
    public void setPatience(Patience patience) {
        this.patience = patience;
    }

    @Override
    public FetchStats stats() {
        return stats;
    }

    @Override
    public void close() {
        closed = true;
        wakeup();
        LockSupport.unpark(thread);
        try {
            thread.join(CLOSE_TIMEOUT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        stats.close();
    }

    private void onFetchedReleased() {
        if (awaitsFetchRoom) {
            awaitsFetchRoom = false;
            wakeup();
        }
    }

    private void onUnpackedReleased() {
        if (awaitsUnpackRoom && UnpackAhead.hasAmpleRoom(unpackedPool)) {
            awaitsUnpackRoom = false;
            wakeup();
        }
    }

    private void wakeup() {
        Transport current = transport;
        if (current != null) {
            current.wakeup();
        }
    }

    // Everything below runs on the I/O thread.

    private void run() {
        try {
            UnpackAhead ahead = new UnpackAhead(unpackedPool);
            Troubles troubles = new Troubles(stats, clock);
            FetchDispatcher.Shared shared = new FetchDispatcher.Shared(
                    new Routes(troubles),
                    fetchedPool,
                    troubles,
                    stats,
                    clock,
                    afterStep,
                    deliveries -> deliver(deliveries, ahead));
            SettingsWatch settings = new SettingsWatch(properties, Transport::verify);
            while (!closed) {
                serve(settings, shared, ahead);
            }
        } catch (Throwable e) {
            Throwable cause = e instanceof IncompatibleClassChangeError || e instanceof ExceptionInInitializerError
                    ? Transport.explain((LinkageError) e)
                    : e;
            delivered.add(List.of(new Delivery.Failure(null, cause)));
            onDelivery.run();
        }
    }

    /** Fetches until the fetcher is closed or the settings change. */
    private void serve(SettingsWatch watch, FetchDispatcher.Shared shared, UnpackAhead ahead) {
        ClientSettings settings = watch.current();
        AbstractConfig config = settings.forFetching(role);
        Transport built;
        try {
            built = new Transport(config, stats.clientMetrics(), fetchedPool, afterStep);
        } catch (KafkaException e) {
            // A login goes to a KDC or a token service, which can be down as a broker can.
            shared.troubles().cannotSetUp(settings.explain(e));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SET_UP_RETRY_MILLIS));
            watch.refresh();
            return;
        }
        try (Transport current = built) {
            shared.troubles().setUp(settings);
            transport = current;
            FetchDispatcher dispatcher = new FetchDispatcher(
                    current, config, FetchOptions.of(settings, config, properties.suppliedRack()), shared);
            while (!closed) {
                for (List<Feed> feeds = opened.poll(); feeds != null; feeds = opened.poll()) {
                    feeds.forEach(feed -> shared.routes().add(feed, clock.relativeTimeMillis()));
                }
                current.poll(work(dispatcher, ahead));
                if (shared.troubles().takeSuspicion() && watch.refresh()) {
                    return;
                }
            }
        }
    }

    /** Sends and decompresses what it can, and returns how long the thread may then sleep. */
    private long work(FetchDispatcher dispatcher, UnpackAhead ahead) {
        // Each flag is raised before its check, so that a release in between is not missed.
        awaitsFetchRoom = true;
        boolean waiting = dispatcher.dispatch(patience);
        if (!dispatcher.isStarved()) {
            awaitsFetchRoom = false;
        }
        awaitsUnpackRoom = false;
        if (ahead.step()) {
            return 0;
        }
        awaitsUnpackRoom = ahead.isWaiting();
        if (ahead.isWaiting() && UnpackAhead.hasAmpleRoom(unpackedPool)) {
            return 0;
        }
        return waiting ? FetchDispatcher.TICK_MILLIS : IDLE_POLL_MILLIS;
    }

    private void deliver(List<Delivery> deliveries, UnpackAhead ahead) {
        for (Delivery delivery : deliveries) {
            if (delivery instanceof Slice slice && slice.run().packed()) {
                ahead.add(slice);
            }
        }

        delivered.add(deliveries);
        onDelivery.run();
    }
}
