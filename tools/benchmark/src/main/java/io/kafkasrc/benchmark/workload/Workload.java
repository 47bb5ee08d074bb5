package io.kafkasrc.benchmark.workload;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.trial.Experiment;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.FullLoad;
import java.util.List;
import java.util.Set;

/**
 * One row of the benchmark.
 *
 * @param rivals the settings of Apache's connector that it runs on
 */
public record Workload(
        String name,
        String description,
        Dataset dataset,
        Route route,
        Job job,
        Experiment experiment,
        List<Target> targets,
        Set<Contender> rivals) {

    /** A measurement of throughput that only has to match Apache's. */
    static Workload of(String name, String description, Dataset dataset, Job job) {
        return new Workload(
                name,
                description,
                dataset,
                Route.DIRECT,
                job,
                FullLoad::throughput,
                List.of(Target.noWorse(Figure.THROUGHPUT)),
                Set.of(Contender.APACHE, Contender.APACHE_TUNED));
    }

    Workload via(Route other) {
        return new Workload(name, description, dataset, other, job, experiment, targets, rivals);
    }

    Workload expecting(Target... expected) {
        return measuring(experiment, expected);
    }

    Workload measuring(Experiment other, Target... expected) {
        return new Workload(name, description, dataset, route, job, other, List.of(expected), rivals);
    }

    /** For a workload none of whose verdicts depends on Apache's figures. */
    Workload against(Contender... settings) {
        return new Workload(name, description, dataset, route, job, experiment, targets, Set.of(settings));
    }

    public Figure mainFigure() {
        return targets.getFirst().figure();
    }
}
