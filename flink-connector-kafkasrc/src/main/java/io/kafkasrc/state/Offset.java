package io.kafkasrc.state;

import java.io.Serializable;

/** A place in a partition: a number, or what must be looked up to get one. */
public sealed interface Offset extends Serializable {

    /** A number. */
    record At(long value) implements Offset {
        public At {
            if (value < 0) {
                throw new IllegalArgumentException("An offset cannot be negative: " + value);
            }
        }

        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    /**
     * Not looked up yet: where the log ended at this time. A start at "latest" that has to wait for a leader becomes
     * this, so that it does not pass over what is written in the meantime.
     */
    record LatestAsOf(long epochMillis) implements Offset {}

    /** Not looked up yet, because the partition has no leader or the state is Apache's. */
    enum Pending implements Offset {
        /** What the source's own start or stop setting gives. */
        CONFIGURED,
        EARLIEST,
        LATEST,
        COMMITTED
    }
}
