package io.kafkasrc.enumerator;

import io.kafkasrc.state.ReaderEvent.TimeReached;
import java.util.Arrays;

/**
 * The Kafka timestamp that the source as a whole has reached, by which a new partition's records are judged late. It
 * combines readers as Flink combines their watermarks, which a source cannot see.
 */
final class SourceTime {
    private final TimeReached[] readers;
    private volatile long reached = -1;

    SourceTime(int readerCount) {
        readers = new TimeReached[readerCount];
        Arrays.fill(readers, TimeReached.START);
    }

    /** Any thread: the timestamp, or -1 while some reader has yet to start on event time. */
    long reached() {
        return reached;
    }

    void update(int reader, TimeReached time) {
        readers[reader] = time;
        long before = reached;
        if (Arrays.stream(readers).allMatch(TimeReached::idle)) {
            reached = Arrays.stream(readers).mapToLong(TimeReached::timestamp).reduce(before, Math::max);
        } else {
            // A reader that wakes up behind the rest holds nothing back until it has caught up.
            reached = Arrays.stream(readers)
                    .filter(other -> !other.idle() && other.timestamp() >= before)
                    .mapToLong(TimeReached::timestamp)
                    .min()
                    .orElse(before);
        }
    }

    /** A reader starts again, and so do the watermarks downstream of it. */
    void restart(int reader) {
        readers[reader] = TimeReached.START;
        reached = -1;
    }
}
