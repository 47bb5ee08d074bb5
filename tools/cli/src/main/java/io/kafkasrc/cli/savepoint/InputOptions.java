package io.kafkasrc.cli.savepoint;

import io.kafkasrc.cli.storage.FileSystemOptions;
import io.kafkasrc.cli.storage.Savepoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The savepoint that a command reads, and which of its sources. */
final class InputOptions {
    @Parameters(
            index = "0",
            paramLabel = "SAVEPOINT",
            description = "The folder of a savepoint or retained checkpoint. It is never changed.")
    String location = "";

    @Option(
            names = "--source",
            order = 800,
            paramLabel = "UID",
            description = "Only the source with this uid, name or operator id.")
    @Nullable
    String source;

    @Mixin
    FileSystemOptions fileSystems = new FileSystemOptions();

    Savepoint read() throws IOException {
        fileSystems.install();
        return Savepoint.read(location);
    }
}
