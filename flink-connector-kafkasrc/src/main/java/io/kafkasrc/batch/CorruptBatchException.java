package io.kafkasrc.batch;

import io.kafkasrc.state.SourceException;
import java.util.Locale;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The bytes of a batch are not what a producer wrote. */
public final class CorruptBatchException extends SourceException {
    private static final long serialVersionUID = 1L;

    static CorruptBatchException wrongCrc(TopicPartition partition, long offset) {
        return new CorruptBatchException(partition, offset, "its CRC does not match its contents", null);
    }

    CorruptBatchException(TopicPartition partition, long offset, String reason, @Nullable Throwable cause) {
        super(
                String.format(
                        Locale.ROOT,
                        "A record batch cannot be read: %s at offset %,d: %s.%nThe position stays before it. If a restart fails"
                                + " here again, the broker's copy is damaged: move leadership to another replica, or pass the batch"
                                + " with 'tools/kafkasrc savepoint set-offsets'.",
                        partition,
                        offset,
                        reason),
                cause);
    }
}
