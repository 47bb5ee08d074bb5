package io.kafkasrc.fetch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches partitions in the background for one thread that takes the deliveries. */
public interface Fetcher extends AutoCloseable {

    /**
     * Sets the callbacks. It has to come before the first {@link #open}.
     *
     * @param onDelivery is called, from any thread, when {@link #poll} has more to give
     * @param betweenSteps is called by the fetching thread between the large parts of an answer
     */
    void listen(Runnable onDelivery, Runnable betweenSteps);

    /** Fetches these until each reaches its stop or is closed. A feed replaces an earlier one of its partition. The first call, even with none, sets the client up. */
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
