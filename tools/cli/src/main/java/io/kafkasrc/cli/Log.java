package io.kafkasrc.cli;

import io.kafkasrc.state.Gap;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * The extent of one partition's log.
 *
 * @param end the offset after the last record that the configured isolation level shows
 * @param highWatermark the same, with open transactions
 */
public record Log(long start, long end, long highWatermark) {

    /** What a source would run into at {@code position}, if the log does not have it. */
    public Optional<Gap> gapAt(TopicPartition partition, long position) {
        if (position >= start && position <= highWatermark) {
            return Optional.empty();
        }
        return Optional.of(
                new Gap(partition, position < start ? Gap.Cause.DELETED : Gap.Cause.BEYOND_END, position, start));
    }
}
