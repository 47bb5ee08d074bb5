package io.kafkasrc.plan;

import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.offsets.StandardOffsets;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Position;
import io.kafkasrc.state.Split;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;

/**
 * Where a split starts again when its task fails in a job that has no checkpoint. Flink gives it back as it was first
 * handed out, which can be long ago; but there is no state that would hold the source to that offset.
 */
@SuppressWarnings("deprecation") // See OffsetsInitializer.
public final class FreshStart {

    private FreshStart() {}

    /** The split to hand out in place of {@code split}. Its start may have to be looked up again. */
    public static Split of(Split split, SourceSettings.Scan scan, boolean checkpointing) {
        if (checkpointing || !split.isResolved()) {
            return split;
        }
        OffsetsInitializer start = scan.start();
        if (start instanceof StandardOffsets.Committed committed) {
            // A batch job throws away what the failed task emitted, so it must not go on from that task's commits.
            boolean fromCommit = !Reconciler.readersMayFinish(scan)
                    // A partition that was found later starts at its first record, also if it has no commit yet.
                    && (split.origin() != Split.Origin.ASSIGNED_AT_LOG_START
                            || committed.fallback() == OffsetResetStrategy.EARLIEST);
            return fromCommit
                    ? split.withPosition(Position.of(Offset.Pending.CONFIGURED)).withOrigin(Split.Origin.ASSIGNED)
                    : split;
        }
        return start instanceof StandardOffsets.Latest || start instanceof StandardOffsets.AtTime
                ? split.withOrigin(Split.Origin.ASSIGNED_AT_LOG_START)
                : split;
    }
}
