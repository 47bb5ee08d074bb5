package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.Table;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.cli.sources.StateFormat;
import io.kafkasrc.plan.Note;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicIds;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a savepoint holds.
 *
 * @param otherSources the operator ids of sources whose state is not that of a known Kafka source
 */
record Inspection(
        String savepoint,
        long checkpointId,
        int metadataVersion,
        int operators,
        List<Source> sources,
        Set<String> otherSources)
        implements Report {

    /**
     * One Kafka source.
     *
     * @param uid and {@code name}: null before Flink 2.0, which did not store them
     * @param restore what a restore would do, or null without a cluster
     */
    record Source(
            String operatorId,
            @Nullable String uid,
            @Nullable String name,
            StateFormat format,
            int parallelism,
            List<Partition> partitions,
            @Nullable List<Note> restore) {

        static Source of(SavedSource source, @Nullable Forecast forecast) {
            OperatorState operator = source.operator();
            return new Source(
                    operator.getOperatorID().toHexString(),
                    operator.getOperatorUid().orElse(null),
                    operator.getOperatorName().orElse(null),
                    source.format(),
                    operator.getParallelism(),
                    source.partitions().stream()
                            .map(partition -> Partition.of(
                                    source,
                                    partition,
                                    forecast == null ? null : forecast.logs().get(partition)))
                            .toList(),
                    forecast == null ? null : forecast.notes());
        }

        boolean fails() {
            return restore != null && restore.stream().anyMatch(note -> note.level() == Note.Level.FAILURE);
        }

        void print(PrintWriter out) {
            out.printf(
                    "%nSource %s%s%s: state of %s, parallelism %d%n",
                    operatorId,
                    uid == null ? "" : ", uid '" + uid + "'",
                    name == null ? "" : ", name '" + name + "'",
                    format.writer(),
                    parallelism);
            String header = "TOPIC,PARTITION,OFFSET,STOP,READER,LAST RECORD"
                    + (restore == null ? "" : ",LOG START,LOG END,LAG");
            Table table = new Table(header.split(",", -1));
            partitions.forEach(p -> table.add(
                    p.topic, p.partition, p.offset, p.stop, p.reader, p.lastTimestamp, p.logStart, p.logEnd, p.lag));
            table.print(out);
            if (restore != null) {
                out.println(fails() ? "A restore would FAIL." : "A restore would succeed.");
                restore.forEach(note -> out.println(note.level() + ": " + note.text()));
            }
        }
    }

    /**
     * One partition of a source.
     *
     * @param offset the next to emit, or words where that is no number
     * @param lastTimestamp of the last record emitted
     */
    record Partition(
            String topic,
            @Nullable String topicId,
            int partition,
            Object offset,
            @Nullable Object stop,
            @Nullable Integer reader,
            @Nullable String lastTimestamp,
            @Nullable Long logStart,
            @Nullable Long logEnd,
            @Nullable Long lag) {

        static Partition of(SavedSource source, TopicPartition partition, @Nullable Log log) {
            Optional<Split> split = Optional.ofNullable(source.splits().get(partition));
            UUID id = requireNonNull(source.topics().get(partition.topic())).id();
            Long position = source.offsetOf(partition);
            return new Partition(
                    partition.topic(),
                    id == null ? null : TopicIds.toKafka(id).toString(),
                    partition.partition(),
                    Positions.of(source, partition),
                    split.map(Split::stop).map(Positions::of).orElse(null),
                    source.readerOf(partition),
                    split.map(held -> held.position().lastEmitted())
                            .map(last -> Instant.ofEpochMilli(last.timestamp()).toString())
                            .orElse(null),
                    log == null ? null : log.start(),
                    log == null ? null : log.end(),
                    log == null || position == null ? null : Math.max(0, log.end() - position));
        }
    }

    @Override
    public boolean foundProblem() {
        return sources.stream().anyMatch(Source::fails);
    }

    @Override
    public void print(PrintWriter out) {
        out.printf(
                "%s: checkpoint %d, metadata version %d, %d operators%n",
                savepoint, checkpointId, metadataVersion, operators);
        sources.forEach(source -> source.print(out));
        otherSources.forEach(
                id -> out.printf("%nSource %s: not the state of a Kafka source that this tool knows%n", id));
    }
}
