package io.kafkasrc.enumerator;

import io.kafkasrc.state.SourceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;

/** Asks for a checkpoint once the source has read a number of records since the last one. */
final class CheckpointTrigger {
    /** How soon to ask again after a request was refused, even if no more records come. */
    static final long RETRY_MILLIS = 100;

    private final long count;
    private final Supplier<Future<?>> requester;
    private Future<?> request = CompletableFuture.completedFuture(null);
    private long records;

    CheckpointTrigger(long count, Supplier<Future<?>> requester) {
        this.count = count;
        this.requester = requester;
    }

    /** A trigger whose requests count as periodic, so that Flink honours the minimum pause between checkpoints. */
    static CheckpointTrigger of(SplitEnumeratorContext<?> context, long count) {
        try {
            CheckpointCoordinator coordinator = FlinkCheckpoints.coordinator(context)
                    .orElseThrow(
                            () -> new SourceException(
                                    "'scan.checkpoint.trigger-count' needs a job that takes"
                                            + " checkpoints. Set 'execution.checkpointing.interval', however long, or remove the option."));
            return new CheckpointTrigger(count, () -> coordinator.triggerCheckpoint(true));
        } catch (ReflectiveOperationException e) {
            throw new SourceException(
                    "'scan.checkpoint.trigger-count' does not work with this version of Flink, or inside "
                            + context.getClass().getName() + ". Remove the option.",
                    e);
        }
    }

    /** Counts records, and asks if it is time and the last request was served or refused. */
    void add(long moreRecords) {
        records += moreRecords;
        if (records >= count && request.isDone()) {
            request = requester.get();
        }
    }

    /** A checkpoint has begun, whoever asked for it. */
    void reset() {
        records = 0;
    }
}
