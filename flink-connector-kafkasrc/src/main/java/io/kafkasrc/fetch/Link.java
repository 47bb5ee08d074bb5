package io.kafkasrc.fetch;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Node;
import org.jspecify.annotations.Nullable;

/** The fetching from one broker, over one connection. Times are relative milliseconds. */
final class Link {
    /** A broker that takes this much longer than it was allowed to is not waited for. */
    private static final long PATIENCE_MILLIS = 1000;

    /** By default a broker holds a client's reads against its quota for this long, so it may well throttle again. */
    private static final long QUOTA_MEMORY_MILLIS = 11_000;

    final List<Track> tracks = new ArrayList<>();
    Node node;

    /** What the last answer took up, if an oversized batch made that more than was asked for. */
    long oversize;

    /** How densely the last answer with records was cut into slices. */
    double slicesPerByte;

    long sentAt;
    long notBefore = Long.MIN_VALUE;

    /** Since when a connection has been waited for; null if none is. */
    @Nullable
    Long connectingSince;

    /** Oldest first, which is the order in which a broker answers. */
    private final List<Request> inFlight = new ArrayList<>();

    /** Until it has answered, nothing says that the broker is prompt. */
    private boolean prompt;

    private long answeredAt = Long.MIN_VALUE;
    private long throttledAt = Long.MIN_VALUE;

    Link(Node node) {
        this.node = node;
    }

    void sent(Request request) {
        inFlight.add(request);
        sentAt = request.sentAt();
        request.shares().forEach(share -> share.track().askedIn(request, share.bytes()));
    }

    void answered(Request request, long now, boolean throttled) {
        answeredAt = now;
        throttledAt = throttled ? now : throttledAt;
        prompt = throttledAt < now - QUOTA_MEMORY_MILLIS && now <= request.dueAt() + PATIENCE_MILLIS / 2;
        settle(request);
    }

    /** The request is no longer in flight. */
    @SuppressWarnings("ReferenceEquality")
    void settle(Request request) {
        inFlight.removeIf(other -> other == request);
        request.shares().forEach(share -> share.track().settle(request));
    }

    /** The connection is gone, and no answer will come. */
    void settleAll() {
        List.copyOf(inFlight).forEach(this::settle);
        connectingSince = null;
    }

    int inFlight() {
        return inFlight.size();
    }

    /** The part of the budget that is set aside for the answers in flight. */
    long reserved() {
        long bytes = 0;
        for (Request request : inFlight) {
            bytes += request.reserved();
        }
        return bytes;
    }

    /** Whether it can have several fetches in flight. Behind one that is held, throttled or slow, another could time out. */
    boolean takesSeveral() {
        boolean held = !inFlight.isEmpty() && inFlight.get(0).mayBeHeld();
        return prompt && !held && oversize == 0;
    }

    /** A broker serves a connection's requests in turn, so one that was queued counts from the answer before it. */
    boolean isLate(long now) {
        long overdue = now - PATIENCE_MILLIS;
        return inFlight.isEmpty()
                ? connectingSince != null && connectingSince < overdue
                : Math.max(inFlight.get(0).dueAt(), answeredAt) < overdue;
    }
}
