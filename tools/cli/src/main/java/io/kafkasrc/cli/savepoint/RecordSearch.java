package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.RecordView;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.state.Fingerprint;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Looks through one partition of a copy for a record, from the first one that is as new as it. */
final class RecordSearch {
    /** How many records with other timestamps must follow a match before it is taken for the only one. */
    private static final int LOOK_AHEAD = 1000;

    private static final int FIRST_ROUND = 2 * LOOK_AHEAD;
    private static final int LATER_ROUNDS = 100_000;

    private final Fingerprint wanted;
    private final long start;
    private @Nullable Fingerprint firstMatch;
    private long lastMatch;
    private long next;
    private long seen;
    private long seenAtSameTime;

    RecordSearch(Fingerprint wanted, long start) {
        this.wanted = wanted;
        this.start = start;
        this.next = start;
    }

    /** Runs all searches side by side, each until it has its answer, the log ends, or it has seen {@code limit} records. */
    static void run(Map<TopicPartition, RecordSearch> searches, long limit, Connection copy, Progress progress) {
        Map<TopicPartition, RecordSearch> open = new HashMap<>(searches);
        for (long due = 0; !open.isEmpty() && due < limit; ) {
            int round = (int) Math.min(limit - due, due == 0 ? FIRST_ROUND : LATER_ROUNDS);
            Map<TopicPartition, Long> from = new HashMap<>();
            open.forEach((partition, search) -> from.put(partition, search.next));
            copy.read(from, round, record -> {
                requireNonNull(open.get(new TopicPartition(record.topic(), record.partition())))
                        .see(record);
                progress.update(() -> "Still searching " + open.size() + " of " + searches.size() + " partitions.");
            });
            due += round;
            long expected = due;
            open.values().removeIf(search -> search.seen < expected || search.isSettled());
        }
    }

    void see(RecordView record) {
        next = record.offset() + 1;
        seen++;
        if (record.timestamp() == wanted.timestamp()) {
            seenAtSameTime = seen;
            Fingerprint found = Fingerprint.of(record);
            if (found.hash() == wanted.hash()) {
                firstMatch = firstMatch == null ? found : firstMatch;
                lastMatch = found.offset();
            }
        }
    }

    private boolean isSettled() {
        return firstMatch != null && seen - seenAtSameTime >= LOOK_AHEAD;
    }

    /** The offset of the first record that is as new as the wanted one. */
    long start() {
        return start;
    }

    /** Of several identical records the first, since going on after it misses nothing. */
    Optional<Fingerprint> match() {
        return Optional.ofNullable(firstMatch);
    }

    /** How many offsets lie between the first match and the last. */
    long doubt() {
        return firstMatch == null ? 0 : lastMatch - firstMatch.offset();
    }
}
