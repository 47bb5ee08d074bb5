package io.kafkasrc.fetch;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.batch.RecordCursor;
import io.kafkasrc.batch.Unpacker;
import io.kafkasrc.config.ClientProperties;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.clock.SystemClock;
import org.apache.kafka.common.TopicPartition;

/** Reads a few records from given offsets, outside any job. */
public final class RecordSampler {
    private static final long BUDGET_BYTES = 8 << 20;
    private static final long CHECK_MILLIS = 20;

    private final Map<Feed, Integer> recordsLeft = new HashMap<>();
    private final Map<Feed, Long> positions = new HashMap<>();
    private final Set<TopicPartition> done = new HashSet<>();
    private final RecordCursor cursor = new RecordCursor();
    private final Unpacker unpacker = new Unpacker(Unpacker.MAX_BATCH_BYTES);
    private final Consumer<RecordView> action;

    private RecordSampler(Consumer<RecordView> action) {
        this.action = action;
    }

    /**
     * Passes up to {@code recordsPerPartition} records of each partition to {@code action}, going by topic name.
     *
     * @return the partitions that were read to that count or to their end within {@code timeout}. One whose log does
     *     not have the offset counts as ended.
     */
    public static Set<TopicPartition> read(
            ClientProperties client,
            Map<TopicPartition, Long> from,
            int recordsPerPartition,
            Duration timeout,
            Consumer<RecordView> action) {
        RecordSampler sampler = new RecordSampler(action);
        from.forEach((partition, offset) -> {
            Feed feed = new Feed(partition, null, offset, null, Long.MAX_VALUE);
            sampler.recordsLeft.put(feed, recordsPerPartition);
            sampler.positions.put(feed, offset);
        });
        try (Fetcher fetcher = new BrokerFetcher(client, "sampler", BUDGET_BYTES, SystemClock.getInstance())) {
            sampler.run(fetcher, System.nanoTime() + timeout.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return sampler.done;
    }

    private void run(Fetcher fetcher, long deadline) throws InterruptedException {
        Semaphore delivered = new Semaphore(0);
        fetcher.listen(delivered::release, bytes -> {});
        fetcher.setPatience(Patience.BRIEF);
        fetcher.open(List.copyOf(positions.keySet()));
        while (done.size() < positions.size() && System.nanoTime() - deadline < 0) {
            if (delivered.tryAcquire(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                for (Delivery delivery = fetcher.poll(); delivery != null; delivery = fetcher.poll()) {
                    take(delivery);
                }
            }
            positions.forEach((feed, position) -> {
                LogStatus status = feed.status();
                if (status != null && position >= status.readableEnd()) {
                    finish(feed);
                }
            });
        }
    }

    private void take(Delivery delivery) {
        if (delivery instanceof Slice slice) {
            if (!slice.feed().isClosed()) {
                read(slice);
            }
            slice.release();
        } else if (delivery instanceof Delivery.OutOfRange outOfRange) {
            finish(outOfRange.feed());
        } else if (delivery instanceof Delivery.Diverged diverged) {
            finish(diverged.feed());
        } else if (delivery instanceof Delivery.Failure failure && failure.matters()) {
            ExceptionUtils.rethrow(failure.cause());
        }
    }

    private void read(Slice slice) {
        Feed feed = slice.feed();
        slice.open(cursor, unpacker);
        while (!feed.isClosed() && cursor.next()) {
            action.accept(cursor);
            if (recordsLeft.merge(feed, -1, Integer::sum) <= 0) {
                finish(feed);
            }
        }
        positions.put(feed, slice.run().nextOffset());
    }

    private void finish(Feed feed) {
        feed.close();
        done.add(feed.partition());
    }
}
