package io.kafkasrc.fetch;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Node;
import org.jspecify.annotations.Nullable;

/** The fetching from one broker. Times are relative milliseconds. */
final class Link {
    /** A broker that takes this much longer than it was allowed to is not waited for. */
    private static final long PATIENCE_MILLIS = 1000;

    final List<Track> tracks = new ArrayList<>();
    Node node;
    boolean inFlight;

    /** The part of the budget that is set aside for the answer in flight. */
    long reserved;

    /** What the last answer took up, if an oversized batch made that more than was asked for. */
    long oversize;

    /** How densely the last answer with records was cut into slices. */
    double slicesPerByte;

    long sentAt;
    long notBefore = Long.MIN_VALUE;

    /** When the answer or the connection that is being waited for is due; null if nothing is. */
    @Nullable
    Long dueAt;

    Link(Node node) {
        this.node = node;
    }

    boolean isLate(long now) {
        return dueAt != null && now > dueAt + PATIENCE_MILLIS;
    }
}
