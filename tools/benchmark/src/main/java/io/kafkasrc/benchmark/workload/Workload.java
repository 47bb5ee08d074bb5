package io.kafkasrc.benchmark.workload;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.trial.Experiment;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.FullLoad;
import java.util.List;

/** One row of the benchmark. Its first target decides which of Apache's settings is the better. */
public record Workload(
        String name,
        String description,
        Dataset dataset,
        Route route,
        Job job,
        Experiment experiment,
        List<Target> targets) {

    /** A measurement of throughput that only has to match Apache's. */
    static Workload of(String name, String description, Dataset dataset, Job job) {
        return new Workload(
                name,
                description,
                dataset,
                Route.DIRECT,
                job,
                FullLoad::throughput,
                List.of(Target.noWorse(Figure.THROUGHPUT)));
    }

    Workload via(Route other) {
        return new Workload(name, description, dataset, other, job, experiment, targets);
    }

    Workload expecting(Target... expected) {
        return measuring(experiment, expected);
    }

    Workload measuring(Experiment other, Target... expected) {
        return new Workload(name, description, dataset, route, job, other, List.of(expected));
    }

    public Figure mainFigure() {
        return targets.get(0).figure();
    }
}
