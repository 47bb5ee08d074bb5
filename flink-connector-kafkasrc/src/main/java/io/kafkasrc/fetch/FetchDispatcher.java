package io.kafkasrc.fetch;

import io.kafkasrc.wire.ClusterLayout;
import io.kafkasrc.wire.FetchAnswer;
import io.kafkasrc.wire.FetchQuery;
import io.kafkasrc.wire.NoRoomException;
import io.kafkasrc.wire.Transport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.config.AbstractConfig;

/** Keeps one fetch in flight to each broker, as far as the budget allows, over one {@link Transport}. */
final class FetchDispatcher {
    /** How soon to look again at something that no network event will announce. */
    static final int TICK_MILLIS = 20;

    /** About what an answer spends on a partition beside its batches. */
    private static final int PARTITION_OVERHEAD_BYTES = 96;

    private final Transport transport;
    private final FetchOptions options;
    private final LeaderLookup lookup;
    private final Shared shared;
    private final Routes routes;
    private final Budget budget;
    private boolean starved;

    /** What outlives a change of credentials, and so of transport. */
    record Shared(
            Routes routes,
            BufferPool pool,
            Troubles troubles,
            FetchStats stats,
            Clock clock,
            Consumer<List<Delivery>> deliveries) {}

    FetchDispatcher(Transport transport, AbstractConfig config, FetchOptions options, Shared shared) {
        this.transport = transport;
        this.options = options;
        this.shared = shared;
        this.routes = shared.routes();
        this.budget = new Budget(shared.pool(), routes.links());
        this.lookup = new LeaderLookup(transport, config, options, shared.troubles());
        routes.links().forEach(FetchDispatcher::settle);
    }

    /** Whether a fetch is waiting for the reader to release memory. */
    boolean isStarved() {
        return starved;
    }

    /** Sends what can be sent, and returns whether to look again after a tick even if nothing happens. */
    boolean dispatch(boolean feedsExpected) {
        long now = shared.clock().relativeTimeMillis();
        routes.regroup();
        starved = false;
        boolean waiting = false;
        // The broker that has waited longest goes first, since the budget may not reach for all.
        List<Link> links = new ArrayList<>(routes.links());
        links.sort(Comparator.comparingLong(link -> link.sentAt));
        for (Link link : links) {
            if (link.isLate(now)) {
                link.tracks.forEach(track -> track.lose(false));
                routes.touch();
                lookup.request();
            }
            if (!link.inFlight && !starved && !link.tracks.isEmpty()) {
                waiting |= !trySend(link, feedsExpected, now) && !starved;
            }
        }
        if (routes.isEmpty()) {
            return false;
        }
        if (!routes.isComplete()) {
            lookup.request();
        }
        lookup.poll(now, routes::topics, this::takeLayout);
        return waiting || lookup.isBusy();
    }

    private void takeLayout(ClusterLayout layout) {
        routes.update(layout);
        routes.regroup();
        long now = shared.clock().relativeTimeMillis();
        if (!routes.isComplete() || routes.links().stream().anyMatch(link -> link.isLate(now))) {
            lookup.request();
        }
    }

    private boolean trySend(Link link, boolean feedsExpected, long now) {
        if (now < link.notBefore) {
            return false;
        }
        if (!transport.ready(link.node, cause -> failed(link, cause))) {
            link.dueAt = link.dueAt == null ? now : link.dueAt;
            return false;
        }
        link.dueAt = null;
        long needed = budget.reserveFor(link);
        if (!budget.hasRoom(needed)) {
            starved = true;
            return false;
        }
        if (link.tracks.removeIf(Track::isOver)) {
            routes.touch();
        }
        int bufferBytes = budget.answerBytes(link);
        int overhead = Math.min(bufferBytes / 2, bufferBytes / 64 + PARTITION_OVERHEAD_BYTES * link.tracks.size());
        int fetchBytes = Math.max(1, Math.min(options.maxBytes(), bufferBytes - overhead));
        double horizon = FetchPlanner.horizon(flowing(now), fetchBytes, options.maxPartitionBytes());
        FetchPlanner.Plan plan = FetchPlanner.plan(link.tracks, horizon, fetchBytes, options.maxPartitionBytes(), now);
        if (plan.shares().isEmpty()) {
            link.notBefore = now + TICK_MILLIS;
            return false;
        }
        int wait = plan.leavesOut() || feedsExpected
                ? Math.min(TICK_MILLIS, options.maxWaitMillis())
                : options.maxWaitMillis();
        link.reserved = needed;
        send(link, plan, plan.hasBacklog() ? 0 : wait, fetchBytes, now);
        return true;
    }

    private List<Track> flowing(long now) {
        return routes.links().stream()
                .filter(link -> !link.isLate(now))
                .flatMap(link -> link.tracks.stream())
                .filter(track -> track.feed.isConfirmed() && !track.isOver())
                .toList();
    }

    private void send(Link link, FetchPlanner.Plan plan, int waitMillis, int fetchBytes, long now) {
        List<FetchQuery.Part> parts = new ArrayList<>(plan.shares().size());
        for (FetchPlanner.Share share : plan.shares()) {
            share.track().askedAt = now;
            parts.add(share.track().ask(share.bytes()));
        }
        // A backlog is asked for with no minimum rather than with no wait, which is answered as promptly: before 3.8,
        // the wait is also all the time that a broker gives a read from tiered storage.
        FetchQuery query = new FetchQuery(
                parts,
                plan.hasBacklog() ? options.maxWaitMillis() : waitMillis,
                plan.hasBacklog() ? 0 : options.minBytes(),
                fetchBytes,
                options.isolation(),
                plan.shares().stream().anyMatch(share -> share.track().needsLeader) ? "" : options.rack());
        link.inFlight = true;
        link.sentAt = now;
        link.dueAt = now + waitMillis;
        transport.fetch(link.node, query, answer -> answered(link, plan, query, answer), cause -> {
            settle(link);
            if (cause instanceof NoRoomException noRoom) {
                link.oversize = shared.pool().footprint(noRoom.bytes());
            } else {
                failed(link, cause);
            }
        });
    }

    private void answered(Link link, FetchPlanner.Plan plan, FetchQuery query, FetchAnswer answer) {
        shared.troubles().reached(link.node);
        boolean readerIsBehind = !budget.hasRoom(link.reserved);
        AnswerReader.Result result = new AnswerReader(
                        options, shared.pool(), shared.troubles(), shared.clock(), readerIsBehind)
                .read(link, plan.shares(), query, answer, shared.stats());
        settle(link);
        link.oversize = result.footprint() > budget.usualBytes() ? result.footprint() : 0;
        long now = shared.clock().relativeTimeMillis();
        if (!result.deliveries().isEmpty()) {
            shared.deliveries().accept(result.deliveries());

            // The horizon has moved, which may give other brokers something to send.
            routes.links().forEach(other -> other.notBefore = Long.MIN_VALUE);
        } else if (answer.partitions().isEmpty()
                || (!plan.hasBacklog() && now - link.sentAt < query.maxWaitMillis() / 2)) {
            link.notBefore = now + Math.min(options.retryMillis(), TICK_MILLIS);
        }
        if (result.routesChanged()) {
            routes.touch();
        }
        if (result.wantsMetadata()) {
            lookup.request();
        }
    }

    private void failed(Link link, Exception cause) {
        link.tracks.forEach(track -> track.lose(false));
        routes.touch();
        lookup.request();
        shared.troubles().failed(link.node, cause);
    }

    private static void settle(Link link) {
        link.inFlight = false;
        link.reserved = 0;
        link.dueAt = null;
    }
}
