package io.kafkasrc.cli.savepoint;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.batch.CorruptBatchException;
import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.state.SourceException;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.TopicPartition;

/** Finds where a damaged batch ends by asking the broker, since the batch's own header cannot be believed. */
record DamageProbe(Connection kafka, Progress progress) {
    /** How far ahead of the position to look. */
    private static final int MAX_RECORDS = 1_000_000;

    /** The first offset after the damage that lies ahead of {@code position}, if any does. */
    OptionalLong offsetPastDamage(TopicPartition partition, long position, long end) {
        progress.update(() -> "Reading " + partition + " from offset " + position + ".");
        LongSummaryStatistics sound = new LongSummaryStatistics();
        if (reads(partition, position, MAX_RECORDS, record -> sound.accept(record.offset()))) {
            return OptionalLong.empty();
        }
        long damaged = Math.max(position, sound.getCount() == 0 ? 0 : sound.getMax() + 1);
        long past = firstReadable(partition, damaged, end);
        if (sound.getCount() > 0) {
            throw new CommandException(
                    partition + " is damaged from offset " + damaged + " to " + (past - 1) + ", but the"
                            + " savepoint is at " + position + ", with " + sound.getCount()
                            + " sound records to read before that."
                            + " Use a later checkpoint, or give up those records too with --topic " + partition.topic()
                            + " --partition " + partition.partition() + " --to-offset " + past + ".");
        }
        return OptionalLong.of(past);
    }

    /** Steps grow from one, so that the search stays close to this batch and does not leap to a later damaged one. */
    private long firstReadable(TopicPartition partition, long damaged, long end) {
        long bad = damaged;
        long good = Math.min(end, bad + 1);
        for (long step = 2; good < end && !reads(partition, good, 1, record -> {}); step *= 2) {
            bad = good;
            good = Math.min(end, bad + step);
        }
        while (good - bad > 1) {
            long middle = bad + (good - bad) / 2;
            if (reads(partition, middle, 1, record -> {})) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        return good;
    }

    private boolean reads(TopicPartition partition, long offset, int count, Consumer<RecordView> action) {
        try {
            kafka.read(Map.of(partition, offset), count, action);
            return true;
        } catch (SourceException e) {
            if (ExceptionUtils.findThrowable(e, CorruptBatchException.class).isEmpty()) {
                throw e;
            }
            return false;
        }
    }
}
