package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Effort;
import io.kafkasrc.benchmark.trial.TrialOrder;
import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.benchmark.workload.Workloads;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The entry point of {@code tools/bench}. Progress goes to standard error, the tables to standard output. */
@Command(
        name = "bench",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Compare kafkasrc with Apache's Kafka connector, in fresh JVMs against a real broker.",
        footer = "%n--skip-build, as the first argument, runs the classes as they are.")
public final class Main implements Callable<Integer> {
    @Parameters(paramLabel = "WORKLOAD", description = "Workloads or groups. Default: all but the soak.")
    List<String> names = new ArrayList<>();

    @Option(names = "--list", description = "List the workloads and their groups.")
    boolean list;

    @Option(names = "--quick", description = "One shorter round instead of three.")
    boolean quick;

    @Option(
            names = "--smoke",
            description = "Tiny data, no warm-up: checks the workloads, and measures nothing useful.")
    boolean smoke;

    @Option(names = "--rounds", paramLabel = "N", description = "Run this many rounds.")
    @Nullable
    Integer rounds;

    @Option(
            names = "--rounds-of",
            split = ",",
            paramLabel = "WORKLOAD=N",
            description = "Another number of rounds for some workloads or groups.")
    Map<String, Integer> roundsOf = new LinkedHashMap<>();

    @Option(names = "--only", paramLabel = "SIDE", description = "Run one side: ours, apache or apache_tuned.")
    @Nullable
    Contender only;

    @Option(names = "--profile", description = "Print each trial's top frames by thread, from async-profiler.")
    boolean profile;

    @Option(names = "--profile-event", paramLabel = "EVENT", description = "Profile cpu (default), alloc or wall.")
    @Nullable
    String profileEvent;

    @Option(names = "--keep", paramLabel = "DIRECTORY", description = "Keep the data there, and reuse what is there.")
    @Nullable
    Path keep;

    @Option(names = "--property", paramLabel = "NAME=VALUE", description = "A Kafka property for our connector.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "An option for every trial's JVM.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--minutes", paramLabel = "N", description = "How long the soak lasts. Default: 30.")
    double minutes = 30;

    @Option(
            names = "--chart",
            paramLabel = "FILE",
            description = "Draw the headline ratios as SVG, after each workload.")
    @Nullable
    Path chart;

    @Option(names = "--tables", paramLabel = "FILE", description = "Write the tables there too, after each workload.")
    @Nullable
    Path tables;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        if (list) {
            for (Workloads.Group group : Workloads.groups()) {
                out.println(group.name());
                group.workloads().forEach(each -> out.printf("  %-22s %s%n", each.name(), each.description()));
            }
            return ExitCode.OK;
        }
        List<Workload> workloads = checkedWorkloads();
        List<Comparison> results = runner().run(workloads, this::save);
        out.println(Report.of(results));
        if (results.size() < workloads.size()) {
            out.printf("%d of %d workloads FAILED; see above.%n", workloads.size() - results.size(), workloads.size());
            return ExitCode.SOFTWARE;
        }
        if (smoke) {
            out.println("This was a smoke run, so the figures mean nothing.");
        }
        return ExitCode.OK;
    }

    private void save(List<Comparison> results) throws IOException {
        if (chart != null) {
            Files.writeString(chart, Chart.of(results));
        }
        if (tables != null) {
            Files.writeString(tables, Report.of(results));
        }
    }

    /** Refuses now what would otherwise fail after a long run. */
    private List<Workload> checkedWorkloads() {
        if ((rounds != null && rounds < 1)
                || roundsOf.values().stream().anyMatch(count -> count < 1)
                || !(minutes > 0)) {
            throw new ParameterException(spec.commandLine(), "--rounds, --rounds-of and --minutes must be above 0.");
        }
        for (Path file : Arrays.asList(chart, tables)) {
            if (file != null && !Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
                throw new ParameterException(spec.commandLine(), "The directory for " + file + " does not exist.");
            }
        }
        try {
            Workloads.select(List.copyOf(roundsOf.keySet()));
            return Workloads.select(names);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    private Runner runner() {
        Effort timed = quick ? Effort.QUICK : Effort.FULL;
        Effort effort = smoke ? Effort.SMOKE : timed;
        String defaultEvent = profile ? "cpu" : "";
        TrialOrder.Settings settings = new TrialOrder.Settings(
                effort, profileEvent == null ? defaultEvent : profileEvent, Duration.ofMillis((long)
                        (minutes * 60_000)));
        Map<String, Integer> roundsByName = new HashMap<>();
        roundsOf.forEach(
                (name, count) -> Workloads.select(List.of(name)).forEach(each -> roundsByName.put(each.name(), count)));
        return new Runner(
                new TrialLauncher(
                        settings, jvmOptions, properties, spec.commandLine().getErr()),
                workload -> roundsByName.getOrDefault(workload.name(), rounds == null ? effort.rounds() : rounds),
                only,
                keep);
    }
}
