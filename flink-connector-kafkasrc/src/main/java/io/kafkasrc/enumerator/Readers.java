package io.kafkasrc.enumerator;

import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.Owners;
import io.kafkasrc.plan.Placement;
import io.kafkasrc.plan.Reconciler;
import io.kafkasrc.state.EnumeratorEvent;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.kafka.common.TopicPartition;

/** Brings every reader in line with the latest placement. */
final class Readers {
    /** A stalled reader repeats its doubt more often than this. */
    private static final long DOUBT_LASTS_MILLIS = 15_000;

    private final SplitEnumeratorContext<Split> context;
    private final SourceSettings.Scan scan;
    private final List<ReaderLink> links;
    private final Map<Integer, Long> lastDoubtMillis = new HashMap<>();
    private final Map<TopicPartition, Split> unresolved = new LinkedHashMap<>();
    private Owners owners = new Owners();

    /** Read by the metric reporter's thread. */
    private volatile long unsentCount;

    Readers(SplitEnumeratorContext<Split> context, SourceSettings.Scan scan) {
        this.context = context;
        this.scan = scan;
        this.links = IntStream.range(0, context.currentParallelism())
                .mapToObj(reader -> new ReaderLink(context, reader))
                .toList();
    }

    int count() {
        return links.size();
    }

    ReaderLink link(int reader) {
        return links.get(reader);
    }

    Owners owners() {
        return owners;
    }

    /** The splits whose start or stop has yet to be looked up. Their readers hold them without reading. */
    List<Split> unresolved() {
        return List.copyOf(unresolved.values());
    }

    List<Split> unsent() {
        return links.stream().flatMap(link -> link.unsent().stream()).toList();
    }

    long unsentCount() {
        return unsentCount;
    }

    /** Tells the readers that are up, in this one action so that no checkpoint falls between two of them. */
    void apply(Placement placement, boolean checkpointing, long nowMillis) {
        EnumeratorState state = placement.state();
        owners = placement.owners();
        unresolved.values().removeIf(split -> !state.isCurrent(split));
        state.unassigned().forEach(split -> enqueue(owners.of(split.partition()), split));
        Set<Integer> waiting = new HashSet<>();
        unresolved.values().stream()
                .filter(split -> !state.topicOf(split.partition()).dormant())
                .forEach(split -> waiting.add(owners.of(split.partition())));
        List<EnumeratorEvent.Keep> keeps = keeps(state, checkpointing);
        Set<Integer> registered = context.registeredReaders().keySet();
        for (int reader = 0; reader < count(); reader++) {
            link(reader).update(state, keeps.get(reader), state.coverage().closed() && !waiting.contains(reader));
            if (registered.contains(reader)) {
                link(reader).flush(isStalled(reader, nowMillis));
            }
        }
        unsentCount = links.stream().mapToLong(link -> link.unsent().size()).sum();
    }

    private void enqueue(int reader, Split split) {
        link(reader).enqueue(split);
        if (!split.isResolved()) {
            unresolved.put(split.partition(), split);
        }
    }

    private List<EnumeratorEvent.Keep> keeps(EnumeratorState state, boolean checkpointing) {
        List<EnumeratorEvent.Keep> keeps = links.stream()
                .map(link -> new EnumeratorEvent.Keep(new HashMap<>(), new HashMap<>(), new HashSet<>(), checkpointing))
                .toList();
        owners.forEach((partition, reader) -> {
            EnumeratorEvent.Keep keep = keeps.get(reader);
            TopicState topic = state.topicOf(partition);
            keep.generations().put(partition, topic.generations().get(partition.partition()));
            if (topic.id() != null) {
                keep.topicIds().put(partition.topic(), topic.id());
            }
            if (topic.dormant()) {
                keep.dormantTopics().add(partition.topic());
            }
        });
        return keeps;
    }

    /** Answers a reader that has just spoken, and so is up. */
    void serve(int reader) {
        changeQueue(reader, () -> link(reader).flush(true));
    }

    /** Keeps, for the same reader, the splits that it was sent after the checkpoint that it now goes back to. */
    void takeBack(int reader, Collection<Split> splits) {
        link(reader).reset();
        changeQueue(reader, () -> splits.forEach(split -> enqueue(reader, split)));
    }

    private void changeQueue(int reader, Runnable change) {
        int before = link(reader).unsent().size();
        change.run();
        long count = unsentCount - before + link(reader).unsent().size();
        unsentCount = count;
    }

    void doubted(int reader, long nowMillis) {
        lastDoubtMillis.put(reader, nowMillis);
        serve(reader);
    }

    /** The readers to ask about {@code topics}. One that may have finished would never answer. */
    Set<Integer> witnesses(Set<String> topics, long nowMillis) {
        Set<Integer> witnesses = new HashSet<>();
        boolean mayFinish = Reconciler.readersMayFinish(scan);
        if (!topics.isEmpty()) {
            owners.forEach((partition, reader) -> {
                boolean awaitsLookup = scan.limit() == null && unresolved.containsKey(partition);
                if (topics.contains(partition.topic())
                        && (!mayFinish || awaitsLookup || isStalled(reader, nowMillis))) {
                    witnesses.add(reader);
                }
            });
        }
        return witnesses;
    }

    /** Asks for reports. A reader that is down sends one as it starts. */
    void requestReports(List<Integer> from) {
        send(from.stream(), new EnumeratorEvent.ReportRequest());
    }

    /** Tells every reader that is up. None may be able to finish. */
    void announce(EnumeratorEvent event) {
        send(IntStream.range(0, count()).boxed(), event);
    }

    private void send(Stream<Integer> to, EnumeratorEvent event) {
        Set<Integer> registered = context.registeredReaders().keySet();
        to.filter(registered::contains).forEach(reader -> link(reader).broadcast(event));
    }

    private boolean isStalled(int reader, long nowMillis) {
        Long last = lastDoubtMillis.get(reader);
        return last != null && nowMillis - last < DOUBT_LASTS_MILLIS;
    }
}
