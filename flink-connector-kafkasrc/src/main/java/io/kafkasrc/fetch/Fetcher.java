package io.kafkasrc.fetch;

import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Fetches partitions in the background for one thread that takes the deliveries. */
public interface Fetcher extends AutoCloseable {

    /**
     * Sets the callbacks. It has to come before the first {@link #prepare} or {@link #open}.
     *
     * @param onDelivery is called, from any thread, when {@link #poll} has more to give
     * @param afterStep is called by the fetching thread after each part of an answer, with the bytes of that part
     */
    void listen(Runnable onDelivery, IntConsumer afterStep);

    /** Sets the client up in the background, unless that has begun. {@link #open} does so too. */
    void prepare();

    /** Fetches these until each reaches its stop or is closed. A feed replaces an earlier one of its partition. */
    void open(List<Feed> feeds);

    /** The next delivery, or null if none is waiting. */
    @Nullable
    Delivery poll();

    /** Applies from the next fetch on. At first it is {@link Patience#USUAL}. */
    void setPatience(Patience patience);

    /** Figures about the fetching, for any thread. */
    FetchStats stats();

    @Override
    void close();
}
