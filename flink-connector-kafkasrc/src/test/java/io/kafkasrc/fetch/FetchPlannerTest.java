package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Plans against a model of a broker, in which an offset is one batch. */
class FetchPlannerTest {
    private static final int FETCH_BYTES = 8 << 20;
    private static final int BATCH_BYTES = 16 << 10;
    private static final int NO_LIMIT = Integer.MAX_VALUE;
    private static final long FETCH_MILLIS = 10;
    private static final long HOUR = 3_600_000;

    private record Log(long batches, int batchBytes, LongUnaryOperator timestamps) {}

    private final List<Track> tracks = new ArrayList<>();
    private final Map<Track, Log> logs = new HashMap<>();
    private long now;

    private Track partition(long batches, int batchBytes, LongUnaryOperator timestamps) {
        Track track = new Track(new Feed(new TopicPartition("t", tracks.size()), null, 0, null, Long.MAX_VALUE), now);
        tracks.add(track);
        logs.put(track, new Log(batches, batchBytes, timestamps));
        return track;
    }

    private Track hourOf(long batches) {
        return partition(batches, BATCH_BYTES, offset -> offset * HOUR / batches);
    }

    private FetchPlanner.Plan plan(int maxPartitionBytes) {
        return plan(maxPartitionBytes, 1);
    }

    private FetchPlanner.Plan plan(int maxPartitionBytes, int depth) {
        double horizon = FetchPlanner.horizon(
                tracks.stream().filter(Track::isLagging).toList(),
                Math.min(FETCH_BYTES, maxPartitionBytes),
                (long) depth * FETCH_BYTES);
        return FetchPlanner.plan(tracks, horizon, FETCH_BYTES, maxPartitionBytes, now);
    }

    private long fetch() {
        return answer(plan(NO_LIMIT).shares());
    }

    /** Answers as a broker does: whole batches within both limits, but always the first. Returns the bytes. */
    private long answer(List<FetchPlanner.Share> shares) {
        long sent = 0;
        for (FetchPlanner.Share share : shares) {
            Track track = share.track();
            Log log = logs.get(track);
            long fitting = Math.max(0, Math.min(share.bytes(), FETCH_BYTES - sent)) / log.batchBytes;
            long batches = Math.min(log.batches - track.offset, Math.max(fitting, sent == 0 ? 1 : 0));
            track.askedAt = now;
            track.readableEnd = log.batches;
            if (batches > 0) {
                long first = log.timestamps.applyAsLong(track.offset);
                track.offset += batches;
                long last = log.timestamps.applyAsLong(track.offset - 1);
                track.pace.fetched(batches * log.batchBytes, log.batchBytes, first, last);
                sent += batches * log.batchBytes;
            } else if (track.isLagging()) {
                track.pace.passedOver();
            }
        }
        now += FETCH_MILLIS;
        return sent;
    }

    private void fetchFor(long millis) {
        for (long until = now + millis; now < until; ) {
            fetch();
        }
    }

    private void forget() {
        tracks.clear();
        logs.clear();
    }

    @Property(tries = 40, seed = "1")
    void partitionsOfAnyDensityAdvanceTogetherInFullFetches(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 30) int count) {
        forget();
        Random random = new Random(seed);
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += logs.get(hourOf(2000L << random.nextInt(6))).batches * BATCH_BYTES;
        }
        int fetches = 0;
        for (; tracks.stream().anyMatch(Track::isLagging); fetches++) {
            fetch();
            var times = tracks.stream()
                    .filter(Track::isLagging)
                    .mapToLong(track -> track.pace.time())
                    .summaryStatistics();
            assertThat(times.getCount() == 0 ? 0 : times.getMax() - times.getMin())
                    .isLessThan(HOUR / 20);
        }
        assertThat(fetches).isLessThan((int) (2 * total / FETCH_BYTES) + 5);
    }

    @Property(tries = 40, seed = "3")
    void pipelinedFetchesAskForDistinctPartitionsAndCarryMoreThanOneCould(
            @ForAll @IntRange(min = 3, max = 60) int count) {
        forget();
        Link link = new Link(new Node(1, "broker", 9092));
        for (int i = 0; i < count; i++) {
            hourOf(100_000).link = link;
        }
        fetch();
        long bytes = 0;
        int roundTrips = 20;
        for (int trip = 0; trip < roundTrips; trip++) {
            List<Request> inFlight = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                inFlight.add(TestRequests.of(link, plan(NO_LIMIT, 3).shares(), FETCH_BYTES, now));
                link.sent(inFlight.get(i));
            }
            assertThat(inFlight.stream()
                            .flatMap(request -> request.shares().stream().map(FetchPlanner.Share::track)))
                    .doesNotHaveDuplicates();
            for (Request request : inFlight) {
                bytes += answer(request.shares());
                link.settle(request);
            }
            var offsets = tracks.stream().mapToLong(track -> track.offset).summaryStatistics();
            assertThat((offsets.getMax() - offsets.getMin()) * BATCH_BYTES).isLessThanOrEqualTo(2L * FETCH_BYTES);
        }
        assertThat(bytes / roundTrips).isGreaterThan(2L * FETCH_BYTES);
    }

    @Property(tries = 40, seed = "2")
    void everyPartitionGetsATurnWhateverItsTimestamps(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 30) int count) {
        forget();
        Random random = new Random(seed);
        List<LongUnaryOperator> kinds = List.of(
                offset -> offset,
                offset -> 7,
                offset -> -1,
                offset -> 100_000 * HOUR + offset,
                offset -> Long.MAX_VALUE - offset,
                offset -> random.nextLong(HOUR),
                offset -> offset % 50 == 3 ? Long.MAX_VALUE : offset);
        for (int i = 0; i < count; i++) {
            partition(1L << 40, 100 << random.nextInt(14), kinds.get(random.nextInt(kinds.size())));
        }
        for (int round = 0; round < 3; round++) {
            List<Long> before = tracks.stream().map(track -> track.offset).toList();
            fetchFor(5 * FetchPlanner.TURN_INTERVAL_MILLIS);
            assertThat(tracks)
                    .allMatch(track ->
                            track.offset > before.get(track.feed.partition().partition()));
        }
    }

    @Test
    void partitionWithOneTimestampYearsAheadCatchesUpAfterItsTurn() {
        Track steady = partition(1L << 40, BATCH_BYTES, offset -> offset);
        Track stray = partition(1L << 40, BATCH_BYTES, offset -> offset == 3 ? 100_000 * HOUR : offset);
        fetchFor(4 * FetchPlanner.TURN_INTERVAL_MILLIS);
        assertThat(stray.offset).isBetween(steady.offset - 1000, steady.offset + 1000);
    }

    @Test
    void batchLargerThanAFetchArrivesBesideABusyPartition() {
        partition(1L << 40, BATCH_BYTES, offset -> offset);
        Track large = partition(3, 2 * FETCH_BYTES, offset -> 100 * HOUR);
        fetchFor(10 * FetchPlanner.TURN_INTERVAL_MILLIS);
        assertThat(large.offset).isEqualTo(3);
    }

    @Test
    void thousandPartitionsAreAllLookedAtBeforeAnyRunsAhead() {
        for (int i = 0; i < 1000; i++) {
            hourOf(1000);
        }
        while (tracks.stream().anyMatch(track -> track.offset == 0)) {
            assertThat(tracks).allMatch(track -> track.offset < 200);
            fetch();
        }
    }

    @Test
    void caughtUpPartitionIsInEveryFetchAndLetsTheBrokerWait() {
        Track live = hourOf(1);
        Track behind = hourOf(2000);
        fetch();
        while (behind.isLagging()) {
            assertThat(plan(NO_LIMIT).hasBacklog()).isTrue();
            assertThat(plan(NO_LIMIT).shares()).anyMatch(share -> share.track() == live);
            fetch();
        }
        assertThat(plan(NO_LIMIT).hasBacklog()).isFalse();
        assertThat(plan(NO_LIMIT).leavesOut()).isFalse();
    }

    @Test
    void partitionThatIsBackingOffIsLeftOutAndSaidToBe() {
        hourOf(1);
        hourOf(1).retryAt = 100;
        assertThat(plan(NO_LIMIT).shares()).hasSize(1);
        assertThat(plan(NO_LIMIT).leavesOut()).isTrue();
    }

    @Test
    void noShareExceedsTheUsersLimitForAPartition() {
        hourOf(1);
        hourOf(5000);
        fetch();
        hourOf(5000);
        assertThat(plan(20_000).shares()).hasSize(3).allMatch(share -> share.bytes() <= 20_000);
    }
}
