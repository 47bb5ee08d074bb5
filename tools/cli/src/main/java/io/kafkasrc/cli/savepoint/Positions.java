package io.kafkasrc.cli.savepoint;

import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Split;
import java.time.Instant;
import java.util.Locale;
import org.apache.kafka.common.TopicPartition;

/** Positions as they are shown. */
final class Positions {
    private Positions() {}

    /** The number, or words for a position that has none. */
    static Object of(SavedSource source, TopicPartition partition) {
        Split split = source.splits().get(partition);
        return split == null ? "none" : of(split.position().next());
    }

    static Object of(Offset offset) {
        if (offset instanceof Offset.At at) {
            return at.value();
        }
        return offset instanceof Offset.LatestAsOf latest
                ? "latest as of " + Instant.ofEpochMilli(latest.epochMillis())
                : offset.toString().toLowerCase(Locale.ROOT);
    }
}
