package io.kafkasrc.cli;

import io.kafkasrc.cli.demo.DemoCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code tools/kafkasrc}. */
@Command(
        name = "kafkasrc",
        description = "Tools for the kafkasrc connector for Apache Flink.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {DemoCommand.class})
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--stack-trace", scope = ScopeType.INHERIT, description = "Show the stack trace of a failure.")
    boolean stackTrace;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    /** The command line, ready to execute. */
    public static CommandLine commandLine() {
        Main main = new Main();
        return new CommandLine(main)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println(Failures.explain(failure));
                    if (main.stackTrace) {
                        failure.printStackTrace(command.getErr());
                    }
                    command.getErr().flush();
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }
}
