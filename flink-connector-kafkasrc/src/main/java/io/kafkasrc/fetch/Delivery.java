package io.kafkasrc.fetch;

import org.jspecify.annotations.Nullable;

/** What a fetcher hands to its reader. The deliveries of one feed come in offset order. */
public sealed interface Delivery permits Slice, Delivery.OutOfRange, Delivery.Diverged, Delivery.Failure {

    /** The leader does not have the feed's next offset. The feed gives nothing more. */
    record OutOfRange(Feed feed) implements Delivery {}

    /** The leader's log differs from what was read, from {@code offset} on. The feed gives nothing more. */
    record Diverged(Feed feed, long offset) implements Delivery {}

    /** Something that retrying cannot mend, for one feed or, without one, for all. */
    record Failure(@Nullable Feed feed, Throwable cause) implements Delivery {
        /** Whether anyone still wants what failed. */
        public boolean matters() {
            return feed == null || !feed.isClosed();
        }
    }
}
