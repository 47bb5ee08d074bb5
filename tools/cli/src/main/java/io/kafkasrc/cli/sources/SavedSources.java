package io.kafkasrc.cli.sources;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.storage.ListStates;
import io.kafkasrc.cli.storage.Operators;
import io.kafkasrc.cli.storage.Savepoint;
import io.kafkasrc.plan.Holdings;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.EnumeratorStateSerializer;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.SplitSerializer;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.jspecify.annotations.Nullable;

/**
 * The sources of a savepoint.
 *
 * @param others why each other source was not taken for a Kafka source, by its operator id
 */
public record SavedSources(List<SavedSource> kafka, Map<String, String> others) {
    /** Flink's name for the list state that holds a reader's splits. */
    static final String READER_STATE = "SourceReaderState";

    /** The version of Flink's wrapping around an enumerator's state. */
    static final int COORDINATOR_FORMAT = 1;

    private static final EnumeratorStateSerializer ENUMERATORS = new EnumeratorStateSerializer();

    /** Reads the state of the Kafka sources, and of no other operator. */
    public static SavedSources of(Savepoint savepoint) {
        SavedSources found = new SavedSources(new ArrayList<>(), new TreeMap<>());
        for (OperatorState operator : savepoint.operators()) {
            try {
                found.add(operator);
            } catch (IOException | RuntimeException e) {
                throw new CommandException(
                        "Cannot read the state of source " + operator.getOperatorID() + " in " + savepoint.directory()
                                + ": " + (e.getMessage() == null ? "It is damaged." : e.getMessage()),
                        e);
            }
        }
        found.kafka.sort(Comparator.comparing(SavedSource::label));
        return found;
    }

    private void add(OperatorState operator) throws IOException {
        Set<String> states = ListStates.names(operator);
        ByteStreamStateHandle coordinator = operator.getCoordinatorState();
        if (states.contains(LegacyState.NAME)) {
            kafka.add(LegacyState.read(operator));
        } else if (coordinator != null && states.contains(READER_STATE)) {
            DataInputStream in = Versioned.open(coordinator.getData());
            if (in.readInt() != COORDINATOR_FORMAT) {
                throw new IOException("It is damaged, or was written by a Flink that this tool does not know.");
            }
            add(operator, Versioned.read(in));
        }
    }

    private void add(OperatorState operator, Versioned stored) throws IOException {
        Nesting nesting = Nesting.of(stored);
        Versioned payload = nesting.unwrapEnumerator(stored);
        StateFormat format = payload.version() >= ENUMERATORS.getVersion() ? StateFormat.KAFKASRC : StateFormat.APACHE;
        EnumeratorState enumerator;
        try {
            enumerator = ENUMERATORS.deserialize(payload.version(), payload.bytes());
            // Apache's state has no mark of its own, and other sources' can read as one without partitions.
            if (format == StateFormat.APACHE && enumerator.topics().isEmpty()) {
                throw new IOException("It names no Kafka partition.");
            }
        } catch (IOException e) {
            if (format == StateFormat.KAFKASRC) {
                throw e;
            }
            others.put(operator.getOperatorID().toHexString(), Objects.toString(e.getMessage(), ""));
            return;
        }
        SavedSource source = new SavedSource(operator, format, nesting, enumerator);
        for (int reader : new TreeSet<>(operator.getSubtaskStates().keySet())) {
            readSplits(source, enumerator, reader);
        }
        kafka.add(source);
    }

    private static void readSplits(SavedSource source, EnumeratorState enumerator, int reader) throws IOException {
        List<Split> splits = new ArrayList<>();
        for (Versioned stored :
                ListStates.read(source.operator().getState(reader), READER_STATE, SavedSources::element)) {
            Optional<Versioned> payload = source.nesting().unwrapSplit(stored);
            if (payload.isEmpty()) {
                source.holdForeign(reader, stored);
                continue;
            }
            splits.add(new SplitSerializer()
                    .deserialize(payload.get().version(), payload.get().bytes()));
        }
        // A reader may still have had splits that were moved away from it.
        Holdings current = Holdings.restored(enumerator.withUnassigned(List.of()), splits);
        splits.stream()
                .map(split -> split.partition().topic())
                .distinct()
                .flatMap(topic -> current.of(topic).orElse(List.of()).stream())
                .forEach(split -> source.hold(reader, split));
    }

    /** An element is a byte array, so its length comes first. */
    private static Versioned element(byte[] bytes) throws IOException {
        DataInputStream in = Versioned.open(bytes);
        in.skipNBytes(Integer.BYTES);
        return Versioned.read(in);
    }

    /**
     * The Kafka sources with this uid, name or operator id, or with null all of them.
     *
     * @throws CommandException if there is none
     */
    public List<SavedSource> select(@Nullable String name) {
        if (kafka.isEmpty()) {
            throw new CommandException("The savepoint has no Kafka source that this tool can read."
                    + others.entrySet().stream()
                            .map(other -> "\nSource " + other.getKey() + ": " + other.getValue())
                            .collect(Collectors.joining()));
        }
        List<SavedSource> chosen = kafka.stream()
                .filter(source -> name == null || isCalled(source.operator(), name))
                .toList();
        if (chosen.isEmpty()) {
            throw new CommandException("No Kafka source has the uid, name or operator id '" + name + "'. There are: "
                    + kafka.stream()
                            .map(source ->
                                    source.label() + " " + source.topics().keySet())
                            .collect(Collectors.joining(", "))
                    + ".");
        }
        return chosen;
    }

    private static boolean isCalled(OperatorState operator, String name) {
        return operator.getOperatorID().equals(Operators.idOf(name))
                || operator.getOperatorID().toHexString().equalsIgnoreCase(name)
                || operator.getOperatorName().filter(name::equals).isPresent();
    }
}
