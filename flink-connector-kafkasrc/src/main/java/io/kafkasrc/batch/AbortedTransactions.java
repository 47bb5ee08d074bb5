package io.kafkasrc.batch;

import io.kafkasrc.wire.PartitionAnswer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;

/** Follows which producers are inside an aborted transaction, as the batches of one fetch go by in order. */
final class AbortedTransactions {
    private final PriorityQueue<PartitionAnswer.Aborted> upcoming =
            new PriorityQueue<>(Comparator.comparingLong(PartitionAnswer.Aborted::firstOffset));
    private final Set<Long> aborting = new HashSet<>();

    /** Not every broker sorts {@code aborted}. */
    AbortedTransactions(List<PartitionAnswer.Aborted> aborted) {
        upcoming.addAll(aborted);
    }

    /** Whether the batch of {@code producerId} that ends at {@code lastOffset} belongs to an aborted transaction. */
    boolean covers(long producerId, long lastOffset) {
        while (!upcoming.isEmpty() && upcoming.element().firstOffset() <= lastOffset) {
            aborting.add(upcoming.remove().producerId());
        }
        return !aborting.isEmpty() && aborting.contains(producerId);
    }

    /** The producer's abort marker has gone by. */
    void end(long producerId) {
        aborting.remove(producerId);
    }
}
