package io.kafkasrc.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private static final int MB = 1 << 20;

    private final AtomicInteger releases = new AtomicInteger();
    private final BufferPool pool = new BufferPool(MB, releases::incrementAndGet);

    @Test
    void arrayIsReusedOnlyAfterItsLastUserLetsGo() {
        byte[] received = pool.allocate(5000);
        Buffer shared = pool.share(received);
        pool.charge(shared, 320);
        pool.release(received);
        assertThat(pool.used()).isEqualTo(8192 + 320);
        assertThat(releases).hasValue(0);

        shared.release();
        assertThat(pool.used()).isZero();
        assertThat(releases).hasValue(1);
        assertThat(pool.take(8000).array).isSameAs(received);
    }

    @Test
    void oversizedArrayIsExactAndNotKept() {
        Buffer large = pool.take(2 * MB);
        assertThat(pool.used()).isEqualTo(2 * MB);
        large.release();
        assertThat(pool.take(2 * MB).array).isNotSameAs(large.array);
        assertThat(pool.footprint(MB / 2 + 1)).isEqualTo(MB / 2 + 1);
    }

    @Test
    void spareArraysGiveWayToOtherSizes() {
        Buffer spare = pool.take(MB / 2);
        spare.release();
        pool.take(MB / 2 + 1).release();
        assertThat(pool.take(MB / 2).array).isNotSameAs(spare.array);
    }

    @Property(tries = 50, seed = "1")
    void countIsExactAndNoArrayHasTwoOwners(@ForAll long seed) {
        Random random = new Random(seed);
        List<Buffer> live = new ArrayList<>();
        Set<byte[]> owned = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int step = 0; step < 200; step++) {
            if (live.isEmpty() || random.nextBoolean()) {
                int size = 1 + random.nextInt(1 << random.nextInt(18));
                Buffer taken = pool.take(size);
                assertThat(taken.array.length).isBetween(size, 2 * size).isEqualTo(pool.footprint(size));
                assertThat(owned.add(taken.array)).isTrue();
                live.add(taken);
            } else {
                Buffer released = live.remove(random.nextInt(live.size()));
                owned.remove(released.array);
                released.release();
            }
            assertThat(pool.used())
                    .isEqualTo(owned.stream().mapToLong(array -> array.length).sum());
        }
        live.forEach(Buffer::release);
    }

    @Property(tries = 30, seed = "2")
    void anyNumberOfBrokersOverdrawByOneAnswerAtMost(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 20) int brokers) {
        Random random = new Random(seed);
        int largest = MB + MB / 2;
        BufferPool shared = new BufferPool(MB, () -> {});
        List<Link> links = IntStream.range(0, brokers)
                .mapToObj(id -> new Link(new Node(id, "broker", 1)))
                .toList();
        Budget budget = new Budget(shared, links);
        Map<Link, byte[]> arriving = new HashMap<>();
        List<Buffer> unread = new ArrayList<>();
        int answers = 0;
        for (int step = 0; step < 50 * brokers; step++) {
            Link link = links.get(random.nextInt(brokers));
            if (link.inFlight() == 0) {
                if (budget.hasRoom(budget.reserveFor(link))) {
                    link.sent(TestRequests.of(link, List.of(), budget.reserveFor(link), 0));
                }
            } else if (!arriving.containsKey(link)) {
                int size = 1 + random.nextInt(random.nextInt(4) == 0 ? largest : budget.answerBytes(link));
                if (arriving.compute(link, (same, none) -> shared.allocate(size)) == null) {
                    assertThat(size).isGreaterThan(budget.usualBytes());
                    link.settleAll();
                }
            } else {
                byte[] array = arriving.remove(link);
                unread.add(shared.share(array));
                shared.release(array);
                link.settleAll();
                answers++;
            }
            if (!unread.isEmpty() && random.nextInt(6) == 0) {
                unread.remove(0).release();
            }
            assertThat(shared.used()).isLessThanOrEqualTo(MB + largest);
        }
        assertThat(answers).isPositive();
    }
}
