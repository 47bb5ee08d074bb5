package io.kafkasrc.e2e.migration;

import static io.kafkasrc.e2e.TestKafka.bytes;

import io.kafkasrc.e2e.TestKafka;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The input of each {@link Leg}, and the results that follow from all of it so far.
 *
 * <p>Event n is at second n and belongs to user n modulo 4. A round has 12 events and a window 10 seconds, so a window
 * is open at every savepoint. Users are changed and deleted in later rounds than they were written in.
 */
final class Rounds {
    static final String HISTORY = "-history";
    static final String USERS = "-users";

    private static final int PARTITIONS = 3;
    private static final int EVENTS_PER_ROUND = 12;
    private static final int USER_COUNT = 4;
    private static final int WINDOW_SECONDS = 10;
    private static final Map<String, String> KEEP_OLD_RECORDS = Map.of("retention.ms", "-1");

    /** A null name deletes the user. */
    private record Change(int user, String name) {}

    private static final List<List<Change>> CHANGES = List.of(
            List.of(new Change(0, "Ada"), new Change(1, "Grace"), new Change(2, "Edsger"), new Change(3, "Alan")),
            List.of(new Change(0, "Ada Lovelace"), new Change(1, null)),
            List.of(new Change(0, "Ada King"), new Change(1, "Grace Hopper"), new Change(2, null)));

    private Rounds() {}

    /** Returns the name of the events' topic, with which the others' names start. */
    static String createTopics(TestKafka kafka) {
        String topic = kafka.newTopic("migration", PARTITIONS, KEEP_OLD_RECORDS);
        kafka.createTopic(topic + USERS, PARTITIONS);
        kafka.createTopic(topic + HISTORY, 1);
        kafka.produce(topic + HISTORY, 0, event(-1, USER_COUNT));
        return topic;
    }

    static void produce(TestKafka kafka, String topic, int round) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int n = round * EVENTS_PER_ROUND; n < (round + 1) * EVENTS_PER_ROUND; n++) {
            records.add(new ProducerRecord<>(topic, n % PARTITIONS, n * 1000L, null, bytes(event(n, n % USER_COUNT))));
        }
        for (Change change : CHANGES.get(round)) {
            records.add(new ProducerRecord<>(
                    topic + USERS,
                    change.user() % PARTITIONS,
                    bytes("{\"user_id\":" + change.user() + "}"),
                    bytes(change.name() == null ? null : "{\"name\":\"" + change.name() + "\"}")));
        }
        kafka.produce(records);
    }

    private static String event(int number, int user) {
        return "{\"n\":" + number + ",\"user_id\":" + user + "}";
    }

    static int userOf(String event) {
        return Integer.parseInt(event.substring(event.lastIndexOf(':') + 1, event.length() - 1));
    }

    /** The events per user after this many rounds. */
    static List<String> counts(String label, int rounds) {
        return IntStream.range(0, rounds == 0 ? 0 : USER_COUNT)
                .mapToObj(user -> label + " " + user + " " + rounds * EVENTS_PER_ROUND / USER_COUNT)
                .toList();
    }

    /** The count of the one event in the history topic. */
    static List<String> history(String label, int rounds) {
        return rounds == 0 ? List.of() : List.of(label + " " + USER_COUNT + " 1");
    }

    /** What the four queries give after this many rounds. */
    static List<String> queries(String label, int rounds) {
        int events = rounds * EVENTS_PER_ROUND;
        List<String> lines = new ArrayList<>(counts(label + " aggregate", rounds));
        int watermark = events - PARTITIONS;
        for (int end = WINDOW_SECONDS; end <= watermark; end += WINDOW_SECONDS) {
            lines.add(label + " window " + WINDOW_SECONDS + " "
                    + IntStream.range(end - WINDOW_SECONDS, end).sum());
        }
        Map<Integer, String> names = new HashMap<>();
        CHANGES.subList(0, rounds).stream()
                .flatMap(List::stream)
                .forEach(change -> names.compute(change.user(), (user, before) -> change.name()));
        names.forEach((user, name) -> {
            lines.add(label + " upsert " + user + " " + name);
            for (int n = user; n < events; n += USER_COUNT) {
                lines.add(label + " join " + n + " " + name);
            }
        });
        return lines;
    }
}
