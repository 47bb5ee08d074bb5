package io.kafkasrc.cli.sources;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connector;
import io.kafkasrc.cli.storage.ListStates;
import io.kafkasrc.cli.storage.Operators;
import io.kafkasrc.state.EnumeratorStateSerializer;
import io.kafkasrc.state.Offset;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.SplitSerializer;
import io.kafkasrc.state.apache.ApacheState;
import io.kafkasrc.state.apache.ApacheStateWriter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.kafka.common.TopicPartition;

/** Turns a source back into the state of its operator, for kafkasrc or for Apache's {@code KafkaSource}. */
public final class SourceWriter {
    private final SavedSource source;
    private final Consumer<String> warnings;

    /** The splits of each subtask that has not finished. */
    private final SortedMap<Integer, List<Versioned>> readers = new TreeMap<>();

    private SourceWriter(SavedSource source, Consumer<String> warnings) {
        this.source = source;
        this.warnings = warnings;
        OperatorState operator = source.operator();
        for (int reader = 0; reader < operator.getParallelism(); reader++) {
            OperatorSubtaskState subtask = operator.getState(reader);
            if (subtask == null || !subtask.isFinished()) {
                readers.put(reader, new ArrayList<>(source.foreignSplitsOf(reader)));
            }
        }
    }

    /** The operator's state as {@code connector} restores it. What cannot be carried over goes to {@code warnings}. */
    public static OperatorState write(SavedSource source, Connector connector, Consumer<String> warnings)
            throws IOException {
        Set<String> otherStates = ListStates.names(source.operator());
        otherStates.removeAll(Set.of(SavedSources.READER_STATE, LegacyState.NAME));
        if (!otherStates.isEmpty()) {
            throw new CommandException("Source " + source.label() + " has state beside its offsets, " + otherStates
                    + ", which would be lost. Move that state to another operator first.");
        }
        SourceWriter writer = new SourceWriter(source, warnings);
        return writer.assemble(connector == Connector.APACHE ? writer.forApache() : writer.forKafkasrc());
    }

    private Versioned forKafkasrc() throws IOException {
        SplitSerializer splits = new SplitSerializer();
        for (Split split : source.splits().values()) {
            Integer reader = source.readerOf(split.partition());
            if (reader != null) {
                give(reader, split, new Versioned(splits.getVersion(), splits.serialize(split)));
            }
        }
        EnumeratorStateSerializer enumerators = new EnumeratorStateSerializer();
        return new Versioned(enumerators.getVersion(), enumerators.serialize(source.enumerator()));
    }

    /** Only a reader's state can hold a position there, so splits that were waiting to be handed out are dealt here. */
    private Versioned forApache() throws IOException {
        List<TopicPartition> assigned = new ArrayList<>();
        List<TopicPartition> unstarted = new ArrayList<>();
        for (TopicPartition partition : livePartitions()) {
            Split split = source.splits().get(partition);
            if (split != null && split.position().next() == Offset.Pending.CONFIGURED) {
                unstarted.add(partition);
                continue;
            }
            assigned.add(partition);
            if (split != null) {
                Integer holder = source.readerOf(partition);
                give(holder == null ? leastLoaded() : holder, split, apacheSplit(split));
            }
        }
        boolean discovered = !source.coverage().isNothing();
        return new Versioned(
                ApacheStateWriter.ENUMERATOR_VERSION,
                ApacheStateWriter.writeEnumerator(assigned, unstarted, discovered));
    }

    /** Apache's connector would wait for a deleted topic, or create it. */
    private List<TopicPartition> livePartitions() {
        List<TopicPartition> partitions = new ArrayList<>(source.partitions());
        source.topics().forEach((name, topic) -> {
            if (topic.dormant()) {
                partitions.removeIf(partition -> partition.topic().equals(name));
                warnings.accept("Left out the offsets of the deleted topic '" + name + "'.");
            }
        });
        return partitions;
    }

    private Versioned apacheSplit(Split split) throws IOException {
        Long notBefore = split.position().notBefore();
        if (notBefore != null && notBefore > System.currentTimeMillis()) {
            warnings.accept(split.partition() + " was to pass over records before " + Instant.ofEpochMilli(notBefore)
                    + ". Apache's connector will emit them.");
        }
        try {
            return new Versioned(ApacheState.SPLIT_VERSION, ApacheStateWriter.writeSplit(split));
        } catch (IllegalArgumentException e) {
            throw new CommandException(
                    "The start or stop of " + split.partition() + " had not been looked up yet, which Apache's state"
                            + " cannot express. Take another savepoint once the partition has a leader.",
                    e);
        }
    }

    private int leastLoaded() {
        return Collections.min(
                        readers.entrySet(),
                        Comparator.comparingInt(reader -> reader.getValue().size()))
                .getKey();
    }

    private void give(int reader, Split split, Versioned bytes) throws IOException {
        requireNonNull(readers.get(reader)).add(source.nesting().wrapSplit(split.splitId(), bytes));
    }

    private OperatorState assemble(Versioned enumerator) throws IOException {
        OperatorState operator = Operators.emptyCopy(source.operator());
        operator.setCoordinatorState(ListStates.inline(source.nesting()
                .wrapEnumerator(enumerator)
                .after(out -> out.writeInt(SavedSources.COORDINATOR_FORMAT))));
        source.operator().getSubtaskStates().forEach(operator::putState);
        for (Map.Entry<Integer, List<Versioned>> reader : readers.entrySet()) {
            List<byte[]> elements = new ArrayList<>();
            for (Versioned split : reader.getValue()) {
                elements.add(split.after(out -> {}));
            }
            // After an unaligned checkpoint, the subtask may also hold records in flight.
            OperatorSubtaskState before = operator.getState(reader.getKey());
            operator.putState(
                    reader.getKey(),
                    (before == null ? OperatorSubtaskState.builder() : before.toBuilder())
                            .setManagedOperatorState(ListStates.write(SavedSources.READER_STATE, elements))
                            .build());
        }
        return operator;
    }
}
