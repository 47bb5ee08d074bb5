package io.kafkasrc.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Deals partitions out evenly.
 *
 * <p>A topic of p partitions on n readers gives each reader p / n, and p % n different readers one <i>extra</i>. So
 * every topic is spread, and the totals differ by one at most exactly when the numbers of extras do.
 */
final class Balancer {
    private final int readers;
    private final int[] load;
    private final int[] ofThisTopic;

    /** Every reader, the least loaded first. A reader is taken out while its numbers change. */
    private final NavigableSet<Integer> byLoad;

    private Balancer(int readers) {
        this.readers = readers;
        this.load = new int[readers];
        this.ofThisTopic = new int[readers];
        this.byLoad = new TreeSet<>(Comparator.<Integer>comparingInt(reader -> load[reader])
                .thenComparingInt(reader -> ofThisTopic[reader])
                .thenComparingInt(reader -> reader));
        IntStream.range(0, readers).forEach(byLoad::add);
    }

    /** Gives each unplaced partition to the least loaded reader, and moves no other. */
    static void placeNew(Owners owners, int readers) {
        Balancer balancer = new Balancer(readers);
        owners.forEach((partition, reader) -> balancer.count(reader, 1, 0));
        for (Map<Integer, Integer> topic : owners.topics()) {
            if (topic.containsValue(Owners.NOBODY)) {
                topic.values().forEach(reader -> balancer.count(reader, 0, 1));
                topic.replaceAll((partition, reader) -> reader == Owners.NOBODY ? balancer.takeLeastLoaded() : reader);
                topic.values().forEach(reader -> balancer.count(reader, 0, -1));
            }
        }
    }

    private int takeLeastLoaded() {
        int reader = byLoad.first();
        count(reader, 1, 1);
        return reader;
    }

    private void count(int reader, int moreLoad, int moreOfThisTopic) {
        if (reader != Owners.NOBODY) {
            byLoad.remove(reader);
            load[reader] += moreLoad;
            ofThisTopic[reader] += moreOfThisTopic;
            byLoad.add(reader);
        }
    }

    /** Places every partition, leaving with its reader each one that is within that reader's share. */
    static void rebalance(Owners owners, int readers) {
        Balancer balancer = new Balancer(readers);
        List<Topic> topics = new ArrayList<>();
        owners.topics().forEach(partitions -> topics.add(new Topic(partitions, readers)));
        List<Deque<Topic>> extrasOfReader = IntStream.range(0, readers)
                .<Deque<Topic>>mapToObj(reader -> new ArrayDeque<>())
                .toList();
        topics.forEach(topic -> balancer.grantExtras(topic, topic.readersAboveBase(balancer.load), extrasOfReader));
        topics.forEach(topic -> balancer.grantExtras(topic, balancer.byLoad, extrasOfReader));
        balancer.levelExtras(extrasOfReader);
        topics.forEach(topic -> topic.place(readers));
    }

    /** Gives the extras that a topic has left to the first candidates that have none of it. */
    private void grantExtras(Topic topic, Iterable<Integer> candidates, List<Deque<Topic>> extrasOfReader) {
        List<Integer> granted = new ArrayList<>();
        for (Iterator<Integer> next = candidates.iterator();
                topic.extras.size() < topic.extraCount && next.hasNext(); ) {
            int reader = next.next();
            if (topic.extras.add(reader)) {
                granted.add(reader);
            }
        }
        for (int reader : granted) {
            count(reader, 1, 0);
            // Those granted last keep no partition in its place, so they are the first to be passed on.
            extrasOfReader.get(reader).addFirst(topic);
        }
    }

    /** A reader with more extras than another always has one of a topic that the other has none of. */
    private void levelExtras(List<Deque<Topic>> extrasOfReader) {
        List<Integer> mostLoadedFirst = List.copyOf(byLoad.descendingSet());
        int total = IntStream.of(load).sum();
        int[] surplus = new int[readers];
        for (int rank = 0; rank < readers; rank++) {
            int reader = mostLoadedFirst.get(rank);
            surplus[reader] = load[reader] - total / readers - (rank < total % readers ? 1 : 0);
        }
        int receiver = 0;
        for (int donor = 0; donor < readers; donor++) {
            while (surplus[donor] > 0) {
                while (surplus[receiver] >= 0) {
                    receiver++;
                }
                int count = Math.min(surplus[donor], -surplus[receiver]);
                passExtras(extrasOfReader.get(donor), donor, receiver, count);
                surplus[donor] -= count;
                surplus[receiver] += count;
            }
        }
    }

    private static void passExtras(Deque<Topic> ofDonor, int donor, int receiver, int count) {
        Iterator<Topic> topics = ofDonor.iterator();
        for (int passed = 0; passed < count; ) {
            Topic topic = topics.next();
            if (topic.extras.add(receiver)) {
                topic.extras.remove(donor);
                topics.remove();
                passed++;
            }
        }
    }

    /** One topic's partitions, and the readers that get its extras. */
    private static final class Topic {
        private final Map<Integer, Integer> owners;
        private final int base;
        private final int extraCount;
        private final Set<Integer> extras = new LinkedHashSet<>();

        Topic(Map<Integer, Integer> owners, int readers) {
            this.owners = owners;
            this.base = owners.size() / readers;
            this.extraCount = owners.size() % readers;
        }

        /** The readers for which an extra saves a move, the least loaded first. */
        List<Integer> readersAboveBase(int[] load) {
            Map<Integer, Integer> held = new HashMap<>();
            owners.values().forEach(reader -> held.merge(reader, 1, Integer::sum));
            return held.entrySet().stream()
                    .filter(entry -> entry.getKey() != Owners.NOBODY && entry.getValue() > base)
                    .map(Map.Entry::getKey)
                    .sorted(Comparator.<Integer>comparingInt(reader -> load[reader])
                            .thenComparingInt(reader -> reader))
                    .toList();
        }

        void place(int readers) {
            Map<Integer, Integer> kept = new HashMap<>();
            owners.replaceAll((partition, reader) -> reader != Owners.NOBODY
                            && kept.merge(reader, 1, Integer::sum) <= base + (extras.contains(reader) ? 1 : 0)
                    ? reader
                    : Owners.NOBODY);
            Deque<Integer> vacancies = new ArrayDeque<>();
            for (int round = 0; round < base; round++) {
                for (int reader = 0; reader < readers; reader++) {
                    if (kept.getOrDefault(reader, 0) <= round) {
                        vacancies.add(reader);
                    }
                }
            }
            extras.stream()
                    .filter(reader -> kept.getOrDefault(reader, 0) <= base)
                    .forEach(vacancies::add);
            owners.replaceAll((partition, reader) -> reader == Owners.NOBODY ? vacancies.remove() : reader);
        }
    }
}
