package io.kafkasrc.plan;

import io.kafkasrc.state.Fingerprint;
import io.kafkasrc.state.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * Whether a topic with a new id is a copy of the old one, judged by the last record that each split emitted.
 *
 * @param reason the evidence, as a clause
 */
public record Verdict(Outcome outcome, String reason) {

    /** What the evidence shows. */
    public enum Outcome {
        /** At least one record is the same, and none differs. */
        COPY,
        /** A record differs, or there is none to compare. */
        NOT_A_COPY,
        /** Some records could not be fetched, and none of the others differs. */
        UNDECIDED
    }

    /** Where to look in {@code replacement} for the records that {@code splits} last emitted. */
    public static Map<TopicPartition, Long> offsetsToSample(List<Split> splits, TopicInfo replacement) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (Split split : splits) {
            Fingerprint last = split.position().lastEmitted();
            if (last != null && split.partition().partition() < replacement.partitions()) {
                offsets.put(split.partition(), last.offset());
            }
        }
        return offsets;
    }

    /** A record that retention or compaction has removed counts neither way. */
    static Verdict of(List<Split> splits, TopicInfo replacement, Map<TopicPartition, Optional<Fingerprint>> samples) {
        int same = 0;
        int unanswered = 0;
        for (Split split : splits) {
            Fingerprint last = split.position().lastEmitted();
            if (last == null || split.partition().partition() >= replacement.partitions()) {
                continue;
            }
            Optional<Fingerprint> sample = samples.get(split.partition());
            if (sample == null) {
                unanswered++;
            } else if (sample.equals(Optional.of(last))) {
                same++;
            } else if (sample.isPresent() && sample.get().offset() == last.offset()) {
                return new Verdict(
                        Outcome.NOT_A_COPY,
                        String.format(
                                Locale.ROOT,
                                "%s holds another record at offset %,d than the one that was read there",
                                split.partition(),
                                last.offset()));
            }
        }
        if (unanswered > 0) {
            return new Verdict(Outcome.UNDECIDED, unanswered + " of its partitions could not be read");
        }
        return same > 0
                ? new Verdict(Outcome.COPY, "it holds the last record read in " + same + " of its partitions")
                : new Verdict(Outcome.NOT_A_COPY, "it holds no record that was read before, to recognise it by");
    }
}
