package io.kafkasrc.state;

import java.util.Locale;
import org.apache.kafka.common.TopicPartition;

/**
 * Records that a split was due to read are not in the log as it was.
 *
 * @param position the next offset that the split would have emitted
 * @param resumeAt where reading can go on
 */
public record Gap(TopicPartition partition, Cause cause, long position, long resumeAt) {

    /** What to tell the user after a loss has failed the job. */
    public static final String WAYS_PAST =
            "\nTo accept this and every later gap, set 'scan.on-data-loss' = 'continue' or call setOnDataLoss(CONTINUE)."
                    + " To accept this one only, repair the savepoint with 'tools/kafkasrc savepoint set-offsets'.";

    /** How the log differs from what the split expected. */
    public enum Cause {
        /** The log now starts after the position. */
        DELETED,
        /** A new leader lacks records that were already read, and may have others at their offsets. */
        DIVERGED,
        /** The log ends before the position. */
        BEYOND_END
    }

    /** How many offsets will never be read. Going back to reread loses none. */
    public long skipped() {
        return Math.max(0, resumeAt - position);
    }

    /** What happened, with both offsets. */
    public String describe() {
        return switch (cause) {
            case DELETED ->
                String.format(
                        Locale.ROOT,
                        "Records were deleted before they were read: %s was at offset %,d but now starts at %,d (%,d records).",
                        partition,
                        position,
                        resumeAt,
                        skipped());
            case DIVERGED ->
                String.format(
                        Locale.ROOT,
                        "The log was truncated after it was read: %s was at offset %,d, but its leader holds other records or none from %,d on.",
                        partition,
                        position,
                        resumeAt);
            case BEYOND_END ->
                String.format(
                        Locale.ROOT,
                        "The position is past the end of the log: %s was at offset %,d, which it does not have; it starts at %,d.",
                        partition,
                        position,
                        resumeAt);
        };
    }

    /** The failure under {@code scan.on-data-loss} = {@code fail}, with the ways past it. */
    public SourceException toFailure() {
        return new SourceException(describe() + WAYS_PAST);
    }
}
