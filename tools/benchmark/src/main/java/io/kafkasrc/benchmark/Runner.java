package io.kafkasrc.benchmark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Effort;
import io.kafkasrc.benchmark.trial.Outcome;
import io.kafkasrc.benchmark.trial.Stopwatch;
import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.benchmark.workload.Workloads;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes workloads through their trials, and tells how far it has come. One that fails does not stop the others. */
final class Runner {
    private final TrialLauncher launcher;
    private final int rounds;
    private final @Nullable Contender only;
    private final @Nullable Path keep;
    private final PrintWriter progress;
    private final Stopwatch elapsed = new Stopwatch();
    private int started;

    Runner(TrialLauncher launcher, int rounds, @Nullable Contender only, @Nullable Path keep) {
        this.launcher = launcher;
        this.rounds = rounds;
        this.only = only;
        this.keep = keep;
        progress = launcher.progress();
    }

    /** The results of the workloads that did not fail, in the given order. Those with the same data run together. */
    List<Comparison> run(List<Workload> workloads) throws IOException {
        List<Comparison> results = new ArrayList<>();
        var byStage = workloads.stream()
                .collect(groupingBy(
                        workload -> List.of(workload.dataset().topics(), workload.route()),
                        LinkedHashMap::new,
                        toList()));
        for (List<Workload> sharing : byStage.values()) {
            Workload first = sharing.get(0);
            say("Starting Kafka and writing the data of " + first.name());
            try (Stage stage = new Stage(first.route(), keep)) {
                stage.load(launcher.settings().effort().sized(first.dataset()));
                for (Workload workload : sharing) {
                    say("[%d/%d] %s: %s"
                            .formatted(++started, workloads.size(), workload.name(), workload.description()));
                    try {
                        results.add(compare(stage, workload));
                    } catch (Exception e) {
                        say("  FAILED. " + e.getMessage());
                    }
                }
            }
        }
        results.sort(Comparator.comparing(result -> workloads.indexOf(result.workload())));
        return results;
    }

    private Comparison compare(Stage stage, Workload workload) throws Exception {
        Comparison.Trials trials = (contender, checksum) -> {
            Outcome outcome = launcher.run(stage, workload, contender, checksum);
            say("  %-14s %s".formatted(contender.label(), describe(outcome)));
            return outcome;
        };
        if (workload.name().equals(Workloads.SOAK)) {
            return Comparison.alone(workload, only == null ? Contender.OURS : only, 1, trials);
        }
        if (only != null) {
            return Comparison.alone(workload, only, rounds, trials);
        }
        Comparison result = launcher.settings().effort() == Effort.SMOKE
                ? Comparison.checked(workload, trials)
                : Comparison.alternate(workload, rounds, trials);
        say("  equal checksums; " + workload.mainFigure().label() + " " + Report.ratio(result, workload.mainFigure()));
        return result;
    }

    private static String describe(Outcome outcome) {
        return new TreeMap<>(outcome.figures())
                .entrySet().stream()
                        .filter(figure -> Double.isFinite(figure.getValue()))
                        .map(figure ->
                                figure.getKey().label() + " " + Report.amount(figure.getValue(), figure.getKey()))
                        .collect(joining("; "));
    }

    private void say(String line) {
        long seconds = (long) elapsed.millis() / 1_000;
        progress.printf("%2d:%02d %s%n", seconds / 60, seconds % 60, line);
    }
}
