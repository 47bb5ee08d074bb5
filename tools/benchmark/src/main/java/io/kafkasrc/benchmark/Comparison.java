package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.Outcome;
import io.kafkasrc.benchmark.trial.Statistics;
import io.kafkasrc.benchmark.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The outcomes of one workload, round by round. A side that did not run has none.
 *
 * @param workload the workload
 * @param ours our outcomes
 * @param apache those of Apache's better setting
 * @param setting which setting that is
 */
record Comparison(Workload workload, List<Outcome> ours, List<Outcome> apache, Contender setting) {

    /** Runs one trial. */
    interface Trials {
        Outcome run(Contender contender, boolean checksum) throws Exception;
    }

    /** One trial each, with Apache's on its defaults. Fails unless both give the same values. */
    static Comparison checked(Workload workload, Trials trials) throws Exception {
        Outcome plain = trials.run(Contender.APACHE, true);
        Outcome first = trials.run(Contender.OURS, true);
        if (first.checksum() == null
                || first.checksum().values() == 0
                || !first.checksum().equals(plain.checksum())) {
            throw new IllegalStateException("The checksums prove no equal output: ours is " + first.checksum()
                    + ", Apache's " + plain.checksum() + ".");
        }
        return new Comparison(workload, List.of(first), List.of(plain), Contender.APACHE);
    }

    /** The first round tries both of Apache's settings, before and after ours. Later ones take the better. */
    static Comparison alternate(Workload workload, int rounds, Trials trials) throws Exception {
        Comparison checked = checked(workload, trials);
        Outcome plain = checked.apache.get(0);
        Outcome tuned = trials.run(Contender.APACHE_TUNED, false);
        Figure figure = workload.mainFigure();
        boolean tuningHelps = figure.advantage(tuned.get(figure), plain.get(figure)) > 1;
        Contender setting = tuningHelps ? Contender.APACHE_TUNED : Contender.APACHE;

        List<Outcome> ours = new ArrayList<>(checked.ours);
        List<Outcome> apache = new ArrayList<>(List.of(tuningHelps ? tuned : plain));
        for (int round = 1; round < rounds; round++) {
            ours.add(trials.run(Contender.OURS, false));
            apache.add(trials.run(setting, false));
        }
        return new Comparison(workload, ours, apache, setting);
    }

    static Comparison alone(Workload workload, Contender contender, int rounds, Trials trials) throws Exception {
        List<Outcome> outcomes = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            outcomes.add(trials.run(contender, false));
        }
        return contender == Contender.OURS
                ? new Comparison(workload, outcomes, List.of(), Contender.APACHE)
                : new Comparison(workload, List.of(), outcomes, contender);
    }

    double ourMedian(Figure figure) {
        return median(ours, figure);
    }

    double apacheMedian(Figure figure) {
        return median(apache, figure);
    }

    /** How many times better ours was in each round. */
    List<Double> advantages(Figure figure) {
        return IntStream.range(0, Math.min(ours.size(), apache.size()))
                .mapToObj(round -> figure.advantage(
                        ours.get(round).get(figure), apache.get(round).get(figure)))
                .toList();
    }

    double advantage(Figure figure) {
        return Statistics.median(advantages(figure));
    }

    private static double median(List<Outcome> outcomes, Figure figure) {
        return Statistics.median(
                outcomes.stream().map(outcome -> outcome.get(figure)).toList());
    }
}
