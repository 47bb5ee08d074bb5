package io.kafkasrc.cli.savepoint;

import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.cli.sources.SavedSources;
import io.kafkasrc.cli.storage.Savepoint;
import io.kafkasrc.cli.storage.SavepointWriter;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that writes a copy of a savepoint in which only Kafka sources differ. */
abstract class EditingCommand extends ReportingCommand {
    @Mixin
    InputOptions input = new InputOptions();

    @Parameters(index = "1", paramLabel = "OUTPUT", description = "A new folder, for the savepoint to restore from.")
    String output = "";

    /** Decides on the changes. Nothing is written until this has returned. */
    abstract void edit(List<SavedSource> sources, Edit edit, Progress progress) throws IOException;

    @Override
    protected final Report run(Progress progress) throws IOException {
        Savepoint savepoint = input.read();
        SavepointWriter writer = new SavepointWriter(savepoint, output);
        Edit edit = new Edit(savepoint);
        edit(SavedSources.of(savepoint).select(input.source), edit, progress);
        writer.write(edit.operators(), progress);
        return edit.report(writer.directory().toString());
    }
}
