package io.kafkasrc.cli;

import io.kafkasrc.cli.ddl.DdlCommand;
import io.kafkasrc.cli.demo.DemoCommand;
import io.kafkasrc.cli.doctor.DoctorCommand;
import io.kafkasrc.cli.plan.PlanCommand;
import io.kafkasrc.cli.savepoint.SavepointCommand;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code tools/kafkasrc}. */
@Command(
        name = "kafkasrc",
        description = "Tools for the kafkasrc connector for Apache Flink.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {SavepointCommand.class, PlanCommand.class, DoctorCommand.class, DdlCommand.class},
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done.",
            "1:Failed, and wrote nothing.",
            "2:The command line is wrong.",
            "3:Done, and found something that would stop a job."
        })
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
        // Names in JSON and SQL must survive a locale that cannot spell them.
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        System.exit(commandLine().setOut(out).execute(args));
    }

    /** The command line, ready to execute. */
    public static CommandLine commandLine() {
        Main main = new Main();
        CommandLine commandLine = new CommandLine(main);
        // The runnable archive holds neither the broker nor the Flink cluster that the demo starts.
        if (Main.class.getResource("/io/kafkasrc/broker/EmbeddedKafka.class") != null) {
            commandLine.addSubcommand(new DemoCommand());
        }
        return commandLine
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
