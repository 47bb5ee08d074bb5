package io.kafkasrc.reader;

import java.lang.reflect.Field;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.NoWatermarksGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks;

/**
 * What idleness needs from Flink's outputs beyond their interface. It reads private fields and writes none. Where an
 * output is of another make, as in batch mode, every method has a safe answer.
 */
final class FlinkWatermarks {
    private static final String WATERMARK_OUTPUT = "onEventWatermarkOutput";
    private static final String GENERATOR = "watermarkGenerator";

    private FlinkWatermarks() {}

    /**
     * Tells the operator that it is active, and returns whether that could be done. The main output's own {@code
     * markActive} would override {@code withIdleness} for good, since that marks the main output idle only once.
     */
    static boolean activate(SourceOutput<?> main) {
        Optional<Object> operator = part(main, WATERMARK_OUTPUT).flatMap(output -> field(output, "underlyingOutput"));
        if (operator.orElse(null) instanceof WatermarkOutput output) {
            output.markActive();
            return true;
        }
        return false;
    }

    /** Brings a split's watermark up to its last record, and returns it; {@link Long#MIN_VALUE} if there is none. */
    static long flush(SourceOutput<?> split) {
        if (split instanceof SourceOutputWithWatermarks<?> output) {
            output.emitPeriodicWatermark();
        }
        Optional<Object> watermark = part(split, WATERMARK_OUTPUT)
                .flatMap(output -> field(output, "state"))
                .flatMap(state -> field(state, "watermark"));
        return watermark.orElse(null) instanceof Long value ? value : Long.MIN_VALUE;
    }

    /** Whether the job has watermarks, or may have. */
    static boolean isInUse(SourceOutput<?> output) {
        return !(part(output, GENERATOR).orElse(null) instanceof NoWatermarksGenerator);
    }

    /** Whether the job's watermark strategy is known to have {@code withIdleness}. */
    static boolean hasIdleTimer(SourceOutput<?> output) {
        return part(output, GENERATOR).orElse(null) instanceof WatermarksWithIdleness;
    }

    private static Optional<Object> part(SourceOutput<?> output, String name) {
        return output instanceof SourceOutputWithWatermarks
                ? field(SourceOutputWithWatermarks.class, output, name)
                : Optional.empty();
    }

    private static Optional<Object> field(Object owner, String name) {
        return field(owner.getClass(), owner, name);
    }

    private static Optional<Object> field(Class<?> declarer, Object owner, String name) {
        try {
            Field field = declarer.getDeclaredField(name);
            return field.trySetAccessible() ? Optional.ofNullable(field.get(owner)) : Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
