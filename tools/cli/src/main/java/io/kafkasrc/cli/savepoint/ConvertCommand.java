package io.kafkasrc.cli.savepoint;

import io.kafkasrc.cli.Connector;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.sources.SavedSource;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code kafkasrc savepoint convert}. */
@Command(
        name = "convert",
        description = {
            "Rewrite the Kafka sources' state for another connector.",
            "",
            "It is needed to leave FlinkKafkaConsumer, and to go back to Apache's KafkaSource. kafkasrc restores the"
                    + " state of Apache's KafkaSource as it is."
        },
        footer = {
            "  kafkasrc savepoint convert --to kafkasrc savepoint-1a2b3c converted",
            "  kafkasrc savepoint convert --to apache savepoint-1a2b3c for-apache"
        })
final class ConvertCommand extends EditingCommand {
    @Option(
            names = "--to",
            required = true,
            paramLabel = "CONNECTOR",
            description = "The one that will restore the output: ${COMPLETION-CANDIDATES}.")
    Connector target = Connector.KAFKASRC;

    @Option(
            names = "--new-uid",
            paramLabel = "UID",
            description = "The source's uid in the new job, if it had none or another in the old one.")
    @Nullable
    String newUid;

    @Override
    void edit(List<SavedSource> sources, Edit edit, Progress progress) throws IOException {
        if (newUid != null && (sources.size() > 1 || newUid.isEmpty())) {
            throw usageError("--new-uid takes a uid, for one source. If there are several, choose it with --source.");
        }
        for (SavedSource source : sources) {
            edit.save(source, target);
            for (TopicPartition partition : source.partitions()) {
                edit.note(source, partition, Positions.of(source, partition), null, source.format() + " to " + target);
            }
            if (newUid != null) {
                edit.changeUid(source, newUid);
            }
        }
    }
}
