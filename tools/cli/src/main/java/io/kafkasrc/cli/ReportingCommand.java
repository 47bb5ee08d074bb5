package io.kafkasrc.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command whose result goes to standard output, as text or JSON, and whose progress goes to standard error. */
@Command(sortOptions = false, sortSynopsis = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
public abstract class ReportingCommand implements Callable<Integer> {
    /** Splits an option's list, with or without spaces beside the commas. */
    public static final String COMMAS = "\\s*,\\s*";

    /** The exit code for {@link Report#foundProblem}. */
    private static final int FOUND_PROBLEM = 3;

    @Option(names = "--json", order = 1000, description = "Print the result as JSON.")
    boolean json;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    /** Does the work. */
    protected abstract Report run(Progress progress) throws IOException;

    /** The exception for options that do not go together, which shows the usage. */
    protected final ParameterException usageError(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    @Override
    public final Integer call() throws IOException {
        Report report = run(new Progress(spec.commandLine().getErr(), InstantSource.system()));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(report));
        } else {
            report.print(out);
        }
        out.flush();
        return report.foundProblem() ? FOUND_PROBLEM : ExitCode.OK;
    }
}
