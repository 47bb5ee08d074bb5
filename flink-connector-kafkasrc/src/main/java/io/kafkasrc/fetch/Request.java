package io.kafkasrc.fetch;

import io.kafkasrc.wire.FetchQuery;
import java.util.List;

/**
 * A fetch that a broker has yet to answer. Times are relative milliseconds.
 *
 * @param shares one for each part of {@code query}
 * @param mayBeHeld whether it asks for no backlog, so that the broker may wait for records to arrive
 * @param reserved the part of the budget that is set aside for the answer
 */
record Request(
        Link link, List<FetchPlanner.Share> shares, FetchQuery query, boolean mayBeHeld, long reserved, long sentAt) {
    /** Whether the broker did not wait for records as it was asked to. */
    boolean cameBackEarly(long now) {
        return mayBeHeld && now - sentAt < query.maxWaitMillis() / 2;
    }

    /** When a healthy broker has answered. */
    long dueAt() {
        return sentAt + (mayBeHeld ? query.maxWaitMillis() : 0);
    }
}
