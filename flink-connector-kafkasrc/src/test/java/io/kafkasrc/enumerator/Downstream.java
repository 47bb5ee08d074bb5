package io.kafkasrc.enumerator;

import static org.assertj.core.api.Assertions.fail;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** An exactly-once consumer of a simulated source, which fails at the first record that is skipped or repeated. */
final class Downstream {

    /** One partition of a topic, or of any copy of that topic. */
    record Stream(String topic, String content, int partition) {}

    record Emitted(Stream stream, long offset) {}

    /** The offset that each stream is at, as of the last completed checkpoint. */
    private final Map<Stream, Long> committed = new HashMap<>();

    private final Map<Integer, Map<Stream, Long>> byTask = new HashMap<>();

    /** The offsets that a stream may begin with. */
    Function<Stream, Set<Long>> starts = stream -> Set.of(0L);

    void accept(int task, Emitted record) {
        Stream stream = record.stream();
        byTask.forEach((other, progress) -> {
            if (other != task && progress.containsKey(stream)) {
                fail("Tasks %d and %d both read %s", other, task, stream);
            }
        });
        Map<Stream, Long> progress = byTask.computeIfAbsent(task, any -> new HashMap<>());
        Long next = progress.getOrDefault(stream, committed.get(stream));
        Set<Long> expected = next == null ? starts.apply(stream) : Set.of(next);
        if (!expected.contains(record.offset())) {
            fail("Task %d emitted %s where one of %s was due", task, record, expected);
        }
        progress.put(stream, record.offset() + 1);
    }

    Map<Stream, Long> snapshot(int task) {
        return new HashMap<>(byTask.getOrDefault(task, Map.of()));
    }

    void commit(Map<Stream, Long> snapshot) {
        committed.putAll(snapshot);
    }

    void rollBack(int task) {
        byTask.remove(task);
    }

    Map<Stream, Long> committed() {
        return committed;
    }
}
