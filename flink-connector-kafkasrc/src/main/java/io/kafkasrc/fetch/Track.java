package io.kafkasrc.fetch;

import io.kafkasrc.config.RefusalPatience;
import io.kafkasrc.wire.FetchQuery;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the I/O thread knows about one feed. No other thread touches it. Times are relative milliseconds. */
final class Track {
    static final int NO_BROKER = -1;
    static final long UNKNOWN = -1;

    final Feed feed;
    final Pace pace = new Pace();

    /** The next offset to fetch, which runs ahead of the reader's position. */
    long offset;

    @Nullable
    Integer lastEpoch;

    /** The leader does not know {@link #lastEpoch}, so the next fetch looks at what it has just before the offset. */
    boolean looksBack;

    /** The id that the topic is read under: the feed's, else the first that a broker gave. */
    @Nullable
    UUID topicId;

    /** Whether brokers know the topic by id; those before 2.8 do not. */
    boolean fetchById;

    int leader = NO_BROKER;

    @Nullable
    Integer leaderEpoch;

    int replica = NO_BROKER;
    long replicaExpiresAt;

    /** The leader must look at its own log. Told the rack, it would only name the follower again. */
    boolean needsLeader;

    /** The link that may ask for it. An answer on any other is out of date. */
    @Nullable
    Link link;

    long readableEnd = UNKNOWN;
    long retryAt = Long.MIN_VALUE;
    long askedAt;

    @Nullable
    Long quietSince;

    long leaderAnsweredAt;

    /** Runs while only a leader that {@link #isAheadOfLeader is behind} is to be found. */
    final RefusalPatience withOldLeader = new RefusalPatience();

    private @Nullable Request request;
    private int requestedBytes;
    private boolean ended;

    Track(Feed feed, long now) {
        this.feed = feed;
        this.offset = feed.from();
        this.lastEpoch = feed.epoch();
        this.topicId = feed.topicId();
        this.askedAt = now;
    }

    /** The broker to fetch from. */
    int source() {
        return replica != NO_BROKER ? replica : leader;
    }

    /** Whether the broker has, or may have, records that were not fetched yet. */
    boolean isLagging() {
        return readableEnd == UNKNOWN || offset < readableEnd;
    }

    void askedIn(Request sent, int bytes) {
        request = sent;
        requestedBytes = bytes;
        askedAt = sent.sentAt();
    }

    @SuppressWarnings("ReferenceEquality")
    void settle(Request over) {
        if (request == over) {
            request = null;
        }
    }

    /** The most that a fetch in flight brings; zero if its present broker is not being asked for it. */
    @SuppressWarnings("ReferenceEquality")
    int awaitedBytes() {
        return request != null && request.link() == link ? requestedBytes : 0;
    }

    boolean isOver() {
        return ended || offset >= feed.stop() || feed.isClosed();
    }

    void end() {
        ended = true;
    }

    /** The partition cannot be fetched at the moment, so nothing is known about what it holds. */
    void lose(boolean inDoubt) {
        quietSince = null;
        needsLeader |= replica != NO_BROKER;
        replica = NO_BROKER;
        feed.lose(inDoubt);
    }

    /** Whether the leader is in an earlier epoch than records that were read. Without ids, it may be another topic's. */
    boolean isAheadOfLeader() {
        return fetchById && leaderEpoch != null && lastEpoch != null && leaderEpoch < lastEpoch;
    }

    long offsetToAsk() {
        return looksBack ? offset - 1 : offset;
    }

    FetchQuery.Part ask(int maxBytes) {
        return new FetchQuery.Part(
                feed.partition(),
                fetchById ? topicId : null,
                offsetToAsk(),
                maxBytes,
                leaderEpoch,
                looksBack ? null : lastEpoch);
    }
}
