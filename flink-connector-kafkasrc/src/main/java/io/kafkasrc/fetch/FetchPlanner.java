package io.kafkasrc.fetch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Decides how much of which partitions the next fetch asks for.
 *
 * <p>Partitions that are caught up are always in a fetch, unless there are many and others have a backlog. Those
 * that lag are fetched up to a common <em>horizon</em> in record time, furthest behind first, so that a backfill moves
 * through time evenly. One that is past the horizon still gets a small turn now and then, so that a stray timestamp
 * cannot starve it.
 */
final class FetchPlanner {
    /** A broker's cost per partition read is only spread thinly enough by shares of about this size. */
    static final int SHARE_BYTES = 1 << 20;

    static final long TURN_INTERVAL_MILLIS = 1000;

    /** Turns out of time order take at most this fraction of a fetch. */
    private static final int TURN_FRACTION = 32;

    private static final int FEW_PARTITIONS = 32;

    private static final Comparator<Track> FURTHEST_BEHIND = Comparator.comparingLong(track -> track.pace.time());
    private static final Comparator<Track> LONGEST_WAITING = Comparator.comparingLong(track -> track.askedAt);

    private FetchPlanner() {}

    /** One partition's part in a fetch. */
    record Share(Track track, int bytes) {}

    /**
     * The next fetch from one broker.
     *
     * @param hasBacklog whether it asks for records that are known, or likely, to be there
     * @param leavesOut whether a partition that may have records is not in it
     */
    record Plan(List<Share> shares, boolean hasBacklog, boolean leavesOut) {}

    /**
     * The record time up to which lagging partitions are fetched next: as far as the first of them gets on one share
     * beyond what is on its way, or on several where that would leave most of the fetches empty.
     *
     * @param lagging those of every broker that answers; one that does not must not hold the others back
     * @param mostEach the most that one partition may be asked for
     * @param roundBytes what all the fetches that are in flight at one time can carry
     */
    static double horizon(List<Track> lagging, int mostEach, long roundBytes) {
        for (long share = Math.min(SHARE_BYTES, mostEach); ; share *= 2) {
            double horizon = Double.POSITIVE_INFINITY;
            for (Track track : lagging) {
                if (track.pace.isOrdered()) {
                    horizon = Math.min(horizon, track.pace.timeAfter(track.awaitedBytes() + share));
                }
            }
            long total = 0;
            for (Track track : lagging) {
                total += track.pace.isOrdered() ? Math.min(mostEach, track.pace.bytesUntil(horizon)) : 0;
            }
            if (total >= roundBytes * 3 / 4 || share >= mostEach) {
                return horizon;
            }
        }
    }

    /** Shares {@code fetchBytes} among those tracks of one broker that no fetch in flight asks for. */
    static Plan plan(List<Track> tracks, double horizon, int fetchBytes, int maxPartitionBytes, long now) {
        List<Track> caughtUp = new ArrayList<>();
        List<Track> unordered = new ArrayList<>();
        List<Track> ordered = new ArrayList<>();
        Queue<Track> overdue = new PriorityQueue<>(LONGEST_WAITING);
        for (Track track : tracks) {
            if (now < track.retryAt || track.awaitedBytes() > 0) {
                continue;
            }
            if (!track.isLagging()) {
                caughtUp.add(track);
            } else if (!track.pace.isOrdered()) {
                unordered.add(track);
            } else {
                (now - track.askedAt >= TURN_INTERVAL_MILLIS ? overdue : ordered).add(track);
            }
        }
        int most = Math.min(fetchBytes, maxPartitionBytes);
        Allotment allotment = new Allotment(fetchBytes, most);
        while (!overdue.isEmpty() && allotment.used < fetchBytes / TURN_FRACTION) {
            Track track = overdue.remove();
            allotment.give(track, Math.min(SHARE_BYTES, track.pace.bytesUntil(horizon)));
        }
        ordered.addAll(overdue);
        unordered.sort(LONGEST_WAITING);
        for (Track track : unordered) {
            allotment.give(track, track.pace.isMeasured() ? Math.max(SHARE_BYTES, fetchBytes / unordered.size()) : 0);
        }
        giveUpTo(horizon, ordered, allotment);
        int lagging = allotment.shares.size();
        if (allotment.used < fetchBytes / 2 || areDue(caughtUp, now)) {
            caughtUp.forEach(track -> allotment.shares.add(new Share(track, Math.min(SHARE_BYTES, most))));
        }
        return new Plan(allotment.shares, lagging > 0, lagging + caughtUp.size() < tracks.size());
    }

    /** A fetch has room for a few of perhaps thousands, so they are not all sorted. */
    private static void giveUpTo(double horizon, List<Track> ordered, Allotment allotment) {
        Queue<Track> behind = new PriorityQueue<>(FURTHEST_BEHIND);
        behind.addAll(ordered);
        // Where time stands still, a partition must still leave room for its equals.
        int equalShare = Math.max(SHARE_BYTES, allotment.total / Math.max(1, ordered.size()));
        while (!behind.isEmpty() && !allotment.isFull()) {
            Track track = behind.remove();
            long bytes = track.pace.bytesUntil(horizon);
            if (bytes == 0) {
                return;
            }
            allotment.give(track, bytes == Pace.WITHOUT_BOUND ? equalShare : bytes);
        }
    }

    /** A broker looks at every partition of a request, so a backlog is not held up by many quiet ones each time. */
    private static boolean areDue(List<Track> caughtUp, long now) {
        long interval = Math.min(TURN_INTERVAL_MILLIS, (caughtUp.size() - FEW_PARTITIONS) / 2);
        return caughtUp.stream().anyMatch(track -> now - track.askedAt >= interval);
    }

    /** Hands out the bytes of one fetch until they run out. */
    private static final class Allotment {
        final List<Share> shares = new ArrayList<>();
        final int total;
        final int most;
        long used;

        Allotment(int total, int most) {
            this.total = total;
            this.most = most;
        }

        boolean isFull() {
            return used >= total - total / TURN_FRACTION;
        }

        void give(Track track, long wanted) {
            int turn = Math.min(most, track.pace.turnBytes());
            if (shares.isEmpty() || used + turn <= total) {
                int bytes = (int) Math.max(turn, Math.min(Math.min(wanted, most), total - used));
                shares.add(new Share(track, bytes));
                used += bytes;
            }
        }
    }
}
