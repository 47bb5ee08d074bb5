package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.batch.TestBatches;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkTest {
    private static final int BYTES = 1 << 20;

    private final Link link = new Link(new Node(1, "broker", 9092));
    private long now;

    private void answerAfter(boolean throttled, long... millis) {
        for (long each : millis) {
            Request request = TestRequests.of(link, List.of(), BYTES, now);
            link.sent(request);
            now += each;
            link.answered(request, now, throttled);
        }
    }

    @Test
    void brokerTakesSeveralFetchesOnceItHasAnswered() {
        assertThat(link.takesSeveral()).isFalse();
        answerAfter(false, 2);
        assertThat(link.takesSeveral()).isTrue();
    }

    @Test
    void brokerWhoseLastAnswerWasOversizedGetsOneFetch() {
        answerAfter(false, 2);
        link.oversize = 2 * BYTES;
        assertThat(link.takesSeveral()).isFalse();
    }

    @Test
    void slowBrokerGetsOneFetchUntilItRecovers() {
        answerAfter(false, 40, 900);
        assertThat(link.takesSeveral()).isFalse();
        answerAfter(false, 30);
        assertThat(link.takesSeveral()).isTrue();
    }

    @Test
    void brokerThatThrottledGetsOneFetchUntilItsQuotaHasForgotten() {
        answerAfter(true, 30);
        answerAfter(false, 30, 10_000, 30);
        assertThat(link.takesSeveral()).isFalse();
        answerAfter(false, 1_000, 30);
        assertThat(link.takesSeveral()).isTrue();
    }

    @Test
    void queuedFetchIsLateOnlyASecondAfterTheAnswerBeforeIt() {
        List<Request> queue = Stream.generate(() -> TestRequests.of(link, List.of(), BYTES, 0))
                .limit(3)
                .toList();
        queue.forEach(link::sent);
        link.answered(queue.get(0), 400, false);
        link.answered(queue.get(1), 800, false);

        assertThat(link.isLate(1_800)).isFalse();
        assertThat(link.isLate(1_801)).isTrue();
    }

    @Test
    void nothingIsQueuedBehindAFetchThatTheBrokerMayHold() {
        answerAfter(false, 30);
        link.sent(new Request(
                link, List.of(), TestRequests.of(link, List.of(), BYTES, 0).query(), true, BYTES, 0));
        assertThat(link.takesSeveral()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7, 20})
    void brokersThatHangLeaveRoomForTheOneThatDoesNot(int brokers) {
        answerAfter(false, 30);
        Budget budget = new Budget(new BufferPool(27 << 20, () -> {}), Collections.nCopies(brokers, link));

        long heldByOthers = (brokers - 1) * budget.depth(link) * budget.reserveFor(link);

        assertThat(budget.hasRoom(heldByOthers + budget.reserveFor(link))).isTrue();
        assertThat(budget.depth(link) > 1).isEqualTo(brokers < 4);
    }

    @Test
    void partitionThatMovedIsNotAwaitedFromItsOldBroker() {
        Track track = new Track(new Feed(TestBatches.PARTITION, null, 0, null, Long.MAX_VALUE), 0);
        track.link = link;
        Request old = TestRequests.of(link, List.of(new FetchPlanner.Share(track, BYTES)), BYTES, 0);
        link.sent(old);
        assertThat(track.awaitedBytes()).isEqualTo(BYTES);

        track.link = new Link(new Node(2, "broker", 9093));
        assertThat(track.awaitedBytes()).isZero();
        track.link.sent(TestRequests.of(track.link, List.of(new FetchPlanner.Share(track, 7)), BYTES, 0));
        link.settle(old);
        assertThat(track.awaitedBytes()).isEqualTo(7);
    }
}
