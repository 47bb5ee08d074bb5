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
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Takes workloads through their trials, and tells how far it has come. One that fails does not stop the others. */
final class Runner {
    private final TrialLauncher launcher;
    private final ToIntFunction<Workload> rounds;
    private final @Nullable Contender only;
    private final @Nullable Path keep;
    private final PrintWriter progress;
    private final Stopwatch elapsed = new Stopwatch();
    private final List<Comparison> results = new ArrayList<>();
    private @Nullable Stage stage;
    private int started;

    /** Hears of the results so far. */
    interface Listener {
        void update(List<Comparison> results) throws IOException;
    }

    Runner(TrialLauncher launcher, ToIntFunction<Workload> rounds, @Nullable Contender only, @Nullable Path keep) {
        this.launcher = launcher;
        this.rounds = rounds;
        this.only = only;
        this.keep = keep;
        progress = launcher.progress();
    }

    /**
     * The results of the workloads that did not fail, in the given order. Those with the same data run together, and
     * those with the same route on one cluster.
     */
    List<Comparison> run(List<Workload> workloads, Listener listener) throws IOException {
        var byData = workloads.stream()
                .sorted(Comparator.comparing(Workload::route).thenComparing(Runner::crowdsItsCluster))
                .collect(groupingBy(
                        workload -> List.of(workload.dataset().topics(), workload.route()),
                        LinkedHashMap::new,
                        toList()));
        try {
            for (List<Workload> sharing : byData.values()) {
                Optional<Stage> loaded = load(sharing.getFirst());
                for (Workload workload : sharing) {
                    say("[%d/%d] %s: %s"
                            .formatted(++started, workloads.size(), workload.name(), workload.description()));
                    loaded.flatMap(ready -> attempt(() -> compare(ready, workload)))
                            .ifPresent(result -> {
                                Report.lines(result).forEach(line -> say("  " + line));
                                results.add(result);
                            });
                    results.sort(Comparator.comparingInt(result -> workloads.indexOf(result.workload())));
                    listener.update(results);
                }
            }
        } finally {
            closeStage();
        }
        return results;
    }

    /** Such a workload comes last on its cluster, since deleting its topics would take long. */
    private static boolean crowdsItsCluster(Workload workload) {
        return workload.dataset().partitions() * workload.dataset().topicCount() > 1_000;
    }

    private Optional<Stage> load(Workload workload) {
        return attempt(() -> {
            if (stage == null || !stage.canServe(workload.route())) {
                closeStage();
                say("Starting Kafka");
                stage = new Stage(workload.route(), keep);
                if (launcher.settings().effort() != Effort.SMOKE) {
                    stage.warmUp();
                }
            }
            say("Writing the data of " + workload.name());
            stage.load(launcher.settings().effort().sized(workload.dataset()));
            return stage;
        });
    }

    private void closeStage() {
        if (stage != null) {
            stage.close();
            stage = null;
        }
    }

    private <T> Optional<T> attempt(Callable<T> work) {
        try {
            return Optional.of(work.call());
        } catch (Exception e) {
            say("  FAILED. " + e);
            return Optional.empty();
        }
    }

    private Comparison compare(Stage loaded, Workload workload) throws Exception {
        Comparison.Trials trials = (contender, checksum) -> {
            Outcome outcome = launcher.run(loaded, workload, contender, checksum);
            say("  %-14s %s".formatted(contender.label(), describe(outcome)));
            return outcome;
        };
        int times = workload.name().equals(Workloads.SOAK) ? 1 : rounds.applyAsInt(workload);
        if (only != null || workload.rivals().isEmpty()) {
            return Comparison.alone(workload, only == null ? Contender.OURS : only, times, trials);
        }
        Comparison result = launcher.settings().effort() == Effort.SMOKE
                ? Comparison.checked(workload, trials)
                : Comparison.alternate(workload, times, trials);
        say("  equal checksums");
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
