package io.kafkasrc.benchmark.trial;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a trial's JVM answers. */
public record Outcome(Map<Figure, Double> figures, @Nullable Checksum checksum) implements Serializable {
    /** The number of values that a job gave, and the sum of their hashes. */
    public record Checksum(long values, long sum) implements Serializable {
        @Override
        public String toString() {
            return "%016x over %,d values".formatted(sum, values);
        }
    }

    /** The figure, or NaN if the experiment does not measure it. */
    public double get(Figure figure) {
        return figures.getOrDefault(figure, Double.NaN);
    }
}
