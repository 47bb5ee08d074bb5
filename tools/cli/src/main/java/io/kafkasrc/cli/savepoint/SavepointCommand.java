package io.kafkasrc.cli.savepoint;

import picocli.CommandLine.Command;

/** {@code kafkasrc savepoint}. */
@Command(
        name = "savepoint",
        description = "Inspect a savepoint or retained checkpoint, or write a changed copy of it.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {InspectCommand.class, SetOffsetsCommand.class, TranslateCommand.class, ConvertCommand.class})
public final class SavepointCommand {}
