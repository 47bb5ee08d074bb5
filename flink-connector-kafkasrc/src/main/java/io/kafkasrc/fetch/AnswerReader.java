package io.kafkasrc.fetch;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.batch.BatchScanner;
import io.kafkasrc.batch.CorruptBatchException;
import io.kafkasrc.batch.CrcCheck;
import io.kafkasrc.batch.Run;
import io.kafkasrc.state.SourceException;
import io.kafkasrc.wire.FetchAnswer;
import io.kafkasrc.wire.Outcome;
import io.kafkasrc.wire.PartitionAnswer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import org.apache.flink.util.clock.Clock;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Turns one broker's answer into deliveries, and moves its tracks on. */
final class AnswerReader {
    /** How long a follower's word is taken that a partition is silent. One that is out of sync says so for ever. */
    private static final long FOLLOWER_SILENCE_MILLIS = 5000;

    private final FetchOptions options;
    private final CrcCheck crcCheck;
    private final BufferPool pool;
    private final Troubles troubles;
    private final long now;
    private final long wallClock;

    private final List<Timed> deliveries = new ArrayList<>();
    private final List<Track> emptyHanded = new ArrayList<>();
    private @Nullable Buffer buffer;
    private long reserved;
    private long scannedRuns;
    private long scannedBytes;
    private long bytes;
    private long offsets;
    private long largestLag;
    private long smallestLead = Long.MAX_VALUE;
    private boolean routesChanged;
    private boolean wantsMetadata;

    /** A delivery with its place in record time, which never goes back within a partition. */
    private record Timed(long time, Delivery delivery) {}

    /**
     * What one answer came to.
     *
     * @param deliveries merged by record time, so that the partitions of a backfill advance together
     * @param footprint the size of the buffer that they hold on to
     * @param routesChanged whether a track ended or is to be fetched from elsewhere
     */
    record Result(List<Delivery> deliveries, long footprint, boolean routesChanged, boolean wantsMetadata) {}

    /** With {@code timeToSpare} it checks the CRCs itself; otherwise the next fetch is more urgent. */
    AnswerReader(FetchOptions options, BufferPool pool, Troubles troubles, Clock clock, boolean timeToSpare) {
        this.crcCheck = !options.checkCrcs() ? CrcCheck.NEVER : timeToSpare ? CrcCheck.NOW : CrcCheck.WHEN_READ;
        this.options = options;
        this.pool = pool;
        this.troubles = troubles;
        this.now = clock.relativeTimeMillis();
        this.wallClock = clock.absoluteTimeMillis();
    }

    /** Reads the answer to {@code request}. Call it once. */
    @SuppressWarnings("ReferenceEquality")
    Result read(Request request, FetchAnswer answer, FetchStats stats, IntConsumer afterStep) {
        Link link = request.link();
        List<FetchPlanner.Share> shares = request.shares();
        reserved = request.reserved();
        for (int i = 0; i < shares.size(); i++) {
            Track track = shares.get(i).track();
            PartitionAnswer news = answer.partitions().get(track.feed.partition());
            // While the request was out, the track may have moved to another broker, and even have moved on there.
            if (news != null
                    && !track.isOver()
                    && track.link == link
                    && track.offsetToAsk() == request.query().parts().get(i).offset()) {
                readPartition(track, news);
                afterStep.accept(news.batches().remaining());
            }
            routesChanged |= track.isOver();
        }
        for (Track track : emptyHanded) {
            if (buffer != null) {
                track.pace.passedOver();
            } else {
                track.pace.stuck();
                track.retryAt = now + options.retryMillis();
            }
        }
        wantsMetadata |= answer.partitions().isEmpty() && answer.throttleMillis() == 0;
        stats.fetched(bytes, offsets, now - request.sentAt(), answer.throttleMillis());
        stats.positioned(largestLag, smallestLead);
        deliveries.sort(Comparator.comparingLong(Timed::time));
        long footprint = buffer == null ? 0 : buffer.array.length;
        if (buffer != null) {
            link.slicesPerByte = (double) scannedRuns / (double) scannedBytes;
            pool.charge(buffer, (deliveries.size() + 1L) * Budget.SLICE_BYTES);
            buffer.release();
        }
        return new Result(deliveries.stream().map(Timed::delivery).toList(), footprint, routesChanged, wantsMetadata);
    }

    private void readPartition(Track track, PartitionAnswer news) {
        TopicPartition partition = track.feed.partition();
        Outcome.Kind kind = news.outcome().kind();
        boolean lost = kind == Outcome.Kind.OUT_OF_RANGE || news.divergedAt() != null;
        if (lost && track.replica == Track.NO_BROKER && track.isAheadOfLeader()) {
            doubtLeader(track);
        } else if (lost && track.replica == Track.NO_BROKER) {
            readLoss(track, news.divergedAt());
        } else if (kind == Outcome.Kind.FATAL) {
            end(
                    track,
                    new Delivery.Failure(
                            track.feed,
                            new SourceException(String.format(
                                    Locale.ROOT,
                                    "Broker %d cannot serve %s at offset %,d: %s. Its log says why.",
                                    track.source(),
                                    partition,
                                    track.offset,
                                    news.outcome().name()))));
        } else if (lost || kind != Outcome.Kind.OK) {
            // A follower may only be behind, so its verdict of loss is put to the leader like any other error.
            if (kind == Outcome.Kind.DENIED) {
                troubles.denied(partition.topic(), "READ");
            } else if (!lost) {
                String error = news.outcome().name();
                troubles.warn(
                        error, "Broker " + track.source() + " cannot serve " + partition + " now: " + error + ".");
            }
            retryLater(track, kind == Outcome.Kind.UNKNOWN);
        } else {
            troubles.allowed(partition.topic());
            track.needsLeader = false;
            track.withOldLeader.reset();
            readRecords(track, news);
            followPreference(track, news.preferredReplica());
        }
    }

    private void retryLater(Track track, boolean inDoubt) {
        track.lose(inDoubt);
        track.retryAt = now + options.retryMillis();
        routesChanged = true;
        wantsMetadata = true;
    }

    /** The broker was deposed and does not know it. If no other is found, the cluster itself has gone back in time. */
    private void doubtLeader(Track track) {
        if (track.withOldLeader.runsOutAt(now)) {
            end(track, new Delivery.Diverged(track.feed, track.offset));
        } else {
            troubles.warn(
                    "epoch",
                    "Broker " + track.leader + " leads " + track.feed.partition()
                            + " in an earlier epoch than records that were read.");
            retryLater(track, false);
        }
    }

    private void readLoss(Track track, @Nullable Long divergedAt) {
        if (divergedAt == null) {
            end(track, new Delivery.OutOfRange(track.feed));
        } else if (divergedAt < track.offset) {
            end(track, new Delivery.Diverged(track.feed, divergedAt));
        } else {
            // The leader has an older epoch's records where ours were, or it copied the log after compaction had
            // removed all of our epoch. Only the first is a loss.
            track.looksBack = true;
        }
    }

    private void readRecords(Track track, PartitionAnswer news) {
        boolean committedOnly = options.isolation() == IsolationLevel.READ_COMMITTED;
        long before = track.offset;
        if (news.batches().hasRemaining()) {
            if (track.looksBack && BatchScanner.firstEpoch(news.batches()) < requireNonNull(track.lastEpoch)) {
                end(track, new Delivery.Diverged(track.feed, track.offset));
                return;
            }
            track.looksBack = false;
            deliver(
                    track,
                    news,
                    BatchScanner.scan(
                            track.feed.partition(),
                            news.batches(),
                            track.offset,
                            track.feed.stop(),
                            committedOnly ? news.aborted() : List.of(),
                            crcCheck));
        }
        if (news.highWatermark() < 0) {
            return;
        }
        track.readableEnd = committedOnly ? news.lastStable() : news.highWatermark();
        largestLag = Math.max(largestLag, track.readableEnd - track.offset);
        if (news.logStart() >= 0) {
            smallestLead = Math.min(smallestLead, track.offset - news.logStart());
        }
        if (track.offset == before && track.isLagging() && news.preferredReplica() == null) {
            emptyHanded.add(track);
        }
        long quietMillis = measureQuiet(track, news, track.offset > before);
        track.feed.confirm(new LogStatus(track.readableEnd, news.highWatermark(), quietMillis, now));
    }

    /** For how long the leader has confirmed that there is nothing new and no open transaction; negative if there is. */
    private long measureQuiet(Track track, PartitionAnswer news, boolean advanced) {
        if (track.replica == Track.NO_BROKER) {
            track.leaderAnsweredAt = now;
        }
        if (track.offset < news.highWatermark() || news.lastStable() < news.highWatermark()) {
            track.quietSince = null;
            return -1;
        }
        long since = track.quietSince == null || advanced ? now : track.quietSince;
        track.quietSince = since;
        long confirmedUntil = Math.max(since, track.leaderAnsweredAt);
        if (now - confirmedUntil >= FOLLOWER_SILENCE_MILLIS) {
            track.replicaExpiresAt = now;
        }
        return confirmedUntil - since;
    }

    private void deliver(Track track, PartitionAnswer news, BatchScanner.Result scanned) {
        if (buffer == null) {
            buffer = pool.share(news.batches().array());
        }
        scannedRuns += scanned.runs().size();
        scannedBytes += news.batches().remaining();
        // Runs that the budget has no room to describe are fetched again, in an answer that is sized for them.
        long room = Math.max(1, Budget.slicesFor(reserved, buffer.array.length) - deliveries.size());
        boolean whole = room >= scanned.runs().size();
        List<Run> runs = whole ? scanned.runs() : scanned.runs().subList(0, (int) room);
        long time = Long.MIN_VALUE;
        long size = 0;
        for (Run run : runs) {
            time = Math.max(time, run.firstTimestamp());
            size += run.size();
            deliveries.add(new Timed(time, new Slice(track.feed, buffer.share(), run, wallClock)));
        }
        if (!runs.isEmpty()) {
            Run last = runs.get(runs.size() - 1);
            track.pace.fetched(
                    whole ? news.batches().remaining() : Math.max(1, size),
                    scanned.largestBatch(),
                    runs.get(0).firstTimestamp(),
                    last.lastTimestamp());
            bytes += size;
            offsets += last.nextOffset() - track.offset;
            track.offset = last.nextOffset();
            track.lastEpoch = last.epoch() < 0 ? null : last.epoch();
        }
        CorruptBatchException damage = scanned.damage();
        if (damage != null && whole) {
            end(track, new Delivery.Failure(track.feed, damage));
        }
    }

    private void followPreference(Track track, @Nullable Integer preferred) {
        if (preferred != null && preferred != track.source()) {
            track.replica = preferred;
            track.replicaExpiresAt = now + options.metadataMaxAgeMillis();
            routesChanged = true;
        } else if (track.replica != Track.NO_BROKER && now >= track.replicaExpiresAt) {
            track.replica = Track.NO_BROKER;
            routesChanged = true;
        }
    }

    private void end(Track track, Delivery last) {
        track.end();
        deliveries.add(new Timed(Long.MAX_VALUE, last));
    }
}
