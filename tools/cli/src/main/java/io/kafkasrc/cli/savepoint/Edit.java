package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connector;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.Table;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.cli.sources.SourceWriter;
import io.kafkasrc.cli.sources.StateFormat;
import io.kafkasrc.cli.storage.Operators;
import io.kafkasrc.cli.storage.Savepoint;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The changes to one savepoint, as they are collected. */
final class Edit {

    /**
     * What became of one partition.
     *
     * @param before and {@code after}: the next offset to emit, or words where that is no number
     * @param maxReplay for a translation, the most records that will be read a second time
     */
    record Change(
            String source,
            String topic,
            int partition,
            Object before,
            Object after,
            @Nullable Long maxReplay,
            String effect) {}

    /** What was written. */
    record Written(String savepoint, List<Change> partitions, List<String> warnings) implements Report {
        @Override
        public void print(PrintWriter out) {
            Table table = new Table("SOURCE", "TOPIC", "PARTITION", "BEFORE", "AFTER", "EFFECT");
            partitions.forEach(
                    row -> table.add(row.source, row.topic, row.partition, row.before, row.after, row.effect));
            table.print(out);
            warnings.forEach(warning -> out.println("Warning: " + warning));
            out.println("Wrote " + savepoint);
        }
    }

    private final Map<OperatorID, OperatorState> operators = new LinkedHashMap<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final boolean stoppedTheJob;

    Edit(Savepoint savepoint) {
        stoppedTheJob = savepoint.stoppedTheJob();
        savepoint.operators().forEach(operator -> operators.put(operator.getOperatorID(), operator));
    }

    /** Notes that {@code partition} had the position {@code before}, and has the one that it now has in its source. */
    void note(SavedSource source, TopicPartition partition, Object before, @Nullable Long maxReplay, String effect) {
        changes.add(new Change(
                source.label(),
                partition.topic(),
                partition.partition(),
                before,
                Positions.of(source, partition),
                maxReplay,
                effect));
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Puts {@code source} into the savepoint as it is now, for the connector that wrote it. */
    void save(SavedSource source) throws IOException {
        if (source.format() == StateFormat.LEGACY) {
            throw new CommandException("Source " + source.label() + " is a FlinkKafkaConsumer, whose state this tool"
                    + " reads but does not write. Run 'savepoint convert --to kafkasrc' first.");
        }
        save(source, source.format() == StateFormat.APACHE ? Connector.APACHE : Connector.KAFKASRC);
    }

    void save(SavedSource source, Connector connector) throws IOException {
        // Flink cancels that consumer before such a savepoint, and once cancelled it no longer updates its state.
        if (source.format() == StateFormat.LEGACY && stoppedTheJob) {
            throw new CommandException("Source " + source.label() + " is a FlinkKafkaConsumer, which does not save its"
                    + " offsets when a job is stopped with a savepoint. This one has those of an earlier checkpoint, or"
                    + " none, so records would be counted twice. Convert a retained checkpoint, or a savepoint that"
                    + " 'flink savepoint' took while the job ran.");
        }
        operators.put(source.operator().getOperatorID(), SourceWriter.write(source, connector, this::warn));
    }

    /** Gives a source that has been saved to the operator with this uid. */
    void changeUid(SavedSource source, String uid) {
        OperatorState operator =
                requireNonNull(operators.remove(source.operator().getOperatorID()));
        OperatorID id = Operators.idOf(uid);
        OperatorState renamed = operator.copyWithNewIDs(uid, id);
        // Flink's copy leaves this out.
        renamed.setCoordinatorState(operator.getCoordinatorState());
        if (operators.putIfAbsent(id, renamed) != null) {
            throw new CommandException("Another operator of the savepoint already has the uid '" + uid + "'.");
        }
    }

    Collection<OperatorState> operators() {
        return operators.values();
    }

    Written report(String savepoint) {
        return new Written(savepoint, changes, warnings);
    }
}
