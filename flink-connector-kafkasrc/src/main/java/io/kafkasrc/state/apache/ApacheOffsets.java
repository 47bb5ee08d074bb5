package io.kafkasrc.state.apache;

import io.kafkasrc.state.Offset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The negative offsets of Apache's connector, which stand in its state and which initializers written for it return. */
public final class ApacheOffsets {
    private static final long LATEST = -1;
    private static final long EARLIEST = -2;
    private static final long COMMITTED = -3;

    /** As a start, not known yet. As a stop, none. */
    private static final long UNSET = Long.MIN_VALUE;

    private ApacheOffsets() {}

    /**
     * What {@code value} means as a start.
     *
     * @throws IllegalArgumentException if it means nothing
     */
    public static Offset start(long value) {
        if (value == UNSET) {
            return Offset.Pending.CONFIGURED;
        }
        return value == EARLIEST ? Offset.Pending.EARLIEST : startOrStop(value);
    }

    /**
     * What {@code value} means as a stop: null for none.
     *
     * @throws IllegalArgumentException if it means nothing
     */
    public static @Nullable Offset stop(long value) {
        return value == UNSET ? null : startOrStop(value);
    }

    /**
     * The number that stands for {@code offset}, or for a stop that is null.
     *
     * @throws IllegalArgumentException if Apache's connector has none
     */
    static long number(@Nullable Offset offset) {
        if (offset instanceof Offset.At at) {
            return at.value();
        }
        if (offset == null) {
            return UNSET;
        }
        Long number = Map.<Offset, Long>of(
                        Offset.Pending.EARLIEST, EARLIEST,
                        Offset.Pending.LATEST, LATEST,
                        Offset.Pending.COMMITTED, COMMITTED)
                .get(offset);
        if (number == null) {
            throw new IllegalArgumentException("Apache's state cannot hold the offset " + offset);
        }
        return number;
    }

    private static Offset startOrStop(long value) {
        if (value == LATEST) {
            return Offset.Pending.LATEST;
        }
        return value == COMMITTED ? Offset.Pending.COMMITTED : new Offset.At(value);
    }
}
