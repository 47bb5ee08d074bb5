package io.kafkasrc.fetch;

import org.apache.flink.util.clock.Clock;

/**
 * A partition's log as one fetch saw it.
 *
 * @param readableEnd the offset that a reader at this isolation level can get to
 * @param highWatermark the end of the log; past {@code readableEnd} while a transaction is open
 * @param quietMillis for how long fetch after fetch has found nothing new and no open transaction; negative if this one
 *     did not
 * @param seenAt when, in {@link Clock#relativeTimeMillis}
 */
public record LogStatus(long readableEnd, long highWatermark, long quietMillis, long seenAt) {}
