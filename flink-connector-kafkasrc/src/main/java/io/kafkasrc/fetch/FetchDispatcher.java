package io.kafkasrc.fetch;

import io.kafkasrc.wire.ClusterLayout;
import io.kafkasrc.wire.FetchAnswer;
import io.kafkasrc.wire.FetchQuery;
import io.kafkasrc.wire.NoRoomException;
import io.kafkasrc.wire.Transport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.config.AbstractConfig;

/**
 * Keeps a fetch in flight to each broker, as far as the budget allows, over one {@link Transport}.
 *
 * <p>While the budget has room, a broker gets several, each for other partitions, so that it never waits for the next
 * request. A reader that is behind soon leaves room for only one, which suits it: only partitions in one answer are
 * merged by record time.
 */
final class FetchDispatcher {
    /** How soon to look again at something that no network event will announce. */
    static final int TICK_MILLIS = 20;

    private final Transport transport;
    private final FetchOptions options;
    private final LeaderLookup lookup;
    private final Shared shared;
    private final Routes routes;
    private final Budget budget;
    private boolean starved;
    private long deliveredAt;

    /** What outlives a change of credentials, and so of transport. */
    record Shared(
            Routes routes,
            BufferPool pool,
            Troubles troubles,
            FetchStats stats,
            Clock clock,
            IntConsumer afterStep,
            Consumer<List<Delivery>> deliveries) {}

    FetchDispatcher(Transport transport, AbstractConfig config, FetchOptions options, Shared shared) {
        this.transport = transport;
        this.options = options;
        this.shared = shared;
        this.routes = shared.routes();
        this.deliveredAt = shared.clock().relativeTimeMillis();
        this.budget = new Budget(shared.pool(), routes.links());
        this.lookup = new LeaderLookup(transport, config, options, shared.troubles());
        routes.links().forEach(Link::settleAll);
    }

    /** Whether a fetch is waiting for the reader to release memory. */
    boolean isStarved() {
        return starved;
    }

    /** Sends what can be sent, and returns whether to look again after a tick even if nothing happens. */
    boolean dispatch(Patience patience) {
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
            if (link.inFlight() < budget.depth(link) && !starved && !link.tracks.isEmpty()) {
                waiting |= !trySend(link, patience, now) && !starved && link.inFlight() == 0;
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

    private boolean trySend(Link link, Patience patience, long now) {
        if (now < link.notBefore || !canSend(link, now)) {
            return false;
        }
        long reserve = budget.reserveFor(link);
        if (!budget.hasRoom(reserve)) {
            starved = true;
            return false;
        }
        if (link.tracks.removeIf(Track::isOver)) {
            routes.touch();
        }
        int fetchBytes = Math.max(1, Math.min(options.maxBytes(), budget.batchBytes(link)));
        FetchPlanner.Plan plan =
                FetchPlanner.plan(link.tracks, horizon(fetchBytes, now), fetchBytes, options.maxPartitionBytes(), now);
        if (plan.shares().isEmpty() || (link.inFlight() > 0 && !plan.hasBacklog())) {
            link.notBefore = now + TICK_MILLIS;
            return false;
        }
        send(new Request(
                link,
                plan.shares(),
                query(plan, fetchBytes, waitMillis(plan, patience, now)),
                !plan.hasBacklog(),
                reserve,
                now));
        return true;
    }

    private boolean canSend(Link link, long now) {
        if (link.inFlight() > 0) {
            return transport.canQueue(link.node);
        }
        boolean ready = transport.ready(link.node, cause -> failed(link, cause));
        link.connectingSince = ready ? null : Objects.requireNonNullElse(link.connectingSince, now);
        return ready;
    }

    private double horizon(int fetchBytes, long now) {
        List<Track> lagging = new ArrayList<>();
        long roundBytes = 0;
        boolean hungry = budget.isReaderHungry();
        for (Link link : routes.links()) {
            if (link.isLate(now)) {
                continue;
            }
            int before = lagging.size();
            for (Track track : link.tracks) {
                if (track.isLagging() && track.feed.isConfirmed() && !track.isOver()) {
                    lagging.add(track);
                }
            }
            roundBytes += (long) fetchBytes * Math.min(hungry ? budget.depth(link) : 1, lagging.size() - before);
        }
        return FetchPlanner.horizon(lagging, Math.min(fetchBytes, options.maxPartitionBytes()), roundBytes);
    }

    private int waitMillis(FetchPlanner.Plan plan, Patience patience, long now) {
        if (plan.hasBacklog()) {
            // A backlog is asked for with no minimum rather than with no wait, which is answered as promptly: before
            // 3.8, the wait is also all the time that a broker gives a read from tiered storage.
            return options.maxWaitMillis();
        }
        if (plan.leavesOut() || patience == Patience.BRIEF) {
            return Math.min(TICK_MILLIS, options.maxWaitMillis());
        }
        boolean silent = now - deliveredAt >= options.silentWaitMillis();
        return silent && patience == Patience.LONG ? options.silentWaitMillis() : options.maxWaitMillis();
    }

    private FetchQuery query(FetchPlanner.Plan plan, int fetchBytes, int waitMillis) {
        List<FetchQuery.Part> parts = new ArrayList<>(plan.shares().size());
        boolean needsLeader = false;
        for (FetchPlanner.Share share : plan.shares()) {
            parts.add(share.track().ask(share.bytes()));
            needsLeader |= share.track().needsLeader;
        }
        return new FetchQuery(
                parts,
                waitMillis,
                plan.hasBacklog() ? 0 : options.minBytes(),
                fetchBytes,
                options.isolation(),
                needsLeader ? "" : options.rack());
    }

    private void send(Request request) {
        Link link = request.link();
        link.sent(request);
        transport.fetch(link.node, request.query(), answer -> answered(request, answer), cause -> {
            link.settle(request);
            if (cause instanceof NoRoomException noRoom) {
                link.oversize = shared.pool().footprint(noRoom.bytes());
            } else {
                failed(link, cause);
            }
        });
    }

    private void answered(Request request, FetchAnswer answer) {
        Link link = request.link();
        shared.troubles().reached(link.node);
        boolean readerIsBehind = !budget.hasRoom(request.reserved()) && !budget.isReaderHungry();
        AnswerReader.Result result = new AnswerReader(
                        options, shared.pool(), shared.troubles(), shared.clock(), readerIsBehind)
                .read(request, answer, shared.stats(), shared.afterStep());
        long now = shared.clock().relativeTimeMillis();
        link.answered(request, now, answer.throttleMillis() > 0);
        link.oversize = result.footprint() > budget.usualBytes() ? result.footprint() : 0;
        link.notBefore = Long.MIN_VALUE;
        if (!result.deliveries().isEmpty()) {
            shared.deliveries().accept(result.deliveries());
            deliveredAt = now;
            // The horizon has moved, which may give other brokers something to send.
            routes.links().forEach(other -> other.notBefore = Long.MIN_VALUE);
        } else if (answer.partitions().isEmpty() || request.cameBackEarly(now)) {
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
}
