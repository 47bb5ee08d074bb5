package io.kafkasrc.fetch;

import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * An order to fetch one partition from one offset on, and the latest news of its log. To go on from anywhere else, close
 * it and open another.
 */
public final class Feed {
    private final TopicPartition partition;
    private final @Nullable UUID topicId;
    private final long from;
    private final @Nullable Integer epoch;
    private final long stop;

    private volatile boolean closed;
    private volatile @Nullable LogStatus status;
    private volatile boolean confirmed;
    private volatile boolean inDoubt;

    /**
     * An order, not yet given to a fetcher.
     *
     * @param topicId the only id to read the topic under, or null to go by name
     * @param epoch the leader epoch of the batch before {@code from}, or null
     * @param stop the first offset not to fetch; {@link Long#MAX_VALUE} for none
     */
    public Feed(TopicPartition partition, @Nullable UUID topicId, long from, @Nullable Integer epoch, long stop) {
        this.partition = partition;
        this.topicId = topicId;
        this.from = from;
        this.epoch = epoch;
        this.stop = stop;
    }

    public TopicPartition partition() {
        return partition;
    }

    public @Nullable UUID topicId() {
        return topicId;
    }

    public long from() {
        return from;
    }

    public @Nullable Integer epoch() {
        return epoch;
    }

    public long stop() {
        return stop;
    }

    /** Ends the fetching. What has been delivered or is on its way must be released unread. */
    public void close() {
        closed = true;
    }

    public boolean isClosed() {
        return closed;
    }

    /** What the last successful fetch said, or null before the first. */
    public @Nullable LogStatus status() {
        return status;
    }

    /** Whether {@link #status} still holds, that is, whether nothing has gone wrong since. */
    public boolean isConfirmed() {
        return confirmed;
    }

    /** Whether the brokers do not know the partition, or know its topic by another id. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    /** For the fetcher: a fetch succeeded. */
    public void confirm(LogStatus news) {
        status = news;
        confirmed = true;
        inDoubt = false;
    }

    /** For the fetcher: the partition cannot be fetched at the moment, perhaps because it is in doubt. */
    public void lose(boolean doubt) {
        confirmed = false;
        inDoubt = doubt;
    }
}
