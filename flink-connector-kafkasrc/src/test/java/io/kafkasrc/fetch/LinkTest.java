package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.batch.TestBatches;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkTest {
    private static final int BYTES = 1 << 20;

    private final Link link = new Link(new Node(1, "broker", 9092));

    private void answerAfter(boolean throttled, long... millis) {
        for (long each : millis) {
            Request request = TestRequests.of(link, List.of(), BYTES, 0);
            link.sent(request);
            link.answered(request, each, throttled);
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
    void slowOrThrottlingBrokerGetsOneFetchUntilItRecovers() {
        answerAfter(false, 40, 25, 22, 900);
        assertThat(link.takesSeveral()).isFalse();
        answerAfter(true, 30);
        assertThat(link.takesSeveral()).isFalse();
        answerAfter(false, 30);
        assertThat(link.takesSeveral()).isTrue();
    }

    @Test
    void nothingIsQueuedBehindAFetchThatTheBrokerMayHold() {
        answerAfter(false, 40, 25, 22, 30);
        link.sent(new Request(
                link, List.of(), TestRequests.of(link, List.of(), BYTES, 0).query(), true, BYTES, 0));
        assertThat(link.takesSeveral()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7, 20})
    void brokersThatHangLeaveRoomForTheOneThatDoesNot(int brokers) {
        answerAfter(false, 40, 25, 22, 30);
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
