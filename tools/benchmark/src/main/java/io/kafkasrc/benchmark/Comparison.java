package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.Outcome;
import io.kafkasrc.benchmark.trial.Statistics;
import io.kafkasrc.benchmark.workload.Target;
import io.kafkasrc.benchmark.workload.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The outcomes of one workload, round by round. A side that did not run has none.
 *
 * @param workload the workload
 * @param ours our outcomes
 * @param apache those of each of Apache's settings that ran in every round
 */
record Comparison(Workload workload, List<Outcome> ours, Map<Contender, List<Outcome>> apache) {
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
        return new Comparison(workload, List.of(first), Map.of(Contender.APACHE, List.of(plain)));
    }

    /**
     * The first round tries both of Apache's settings, before and after ours. Later ones leave out a setting that was
     * the better for none of the workload's figures.
     */
    static Comparison alternate(Workload workload, int rounds, Trials trials) throws Exception {
        Comparison checked = checked(workload, trials);
        Map<Contender, List<Outcome>> apache = new EnumMap<>(checked.apache);
        if (workload.rivals().contains(Contender.APACHE_TUNED)) {
            apache.put(Contender.APACHE_TUNED, List.of(trials.run(Contender.APACHE_TUNED, false)));
        }
        Comparison result = new Comparison(workload, new ArrayList<>(checked.ours), apache);
        if (rounds > 1) {
            List<Contender> better = workload.targets().stream()
                    .map(Target::figure)
                    .filter(figure -> !Double.isNaN(result.apacheMedian(figure)))
                    .map(result::setting)
                    .toList();
            apache.keySet().retainAll(better);
            apache.replaceAll((setting, outcomes) -> new ArrayList<>(outcomes));
        }
        for (int round = 1; round < rounds; round++) {
            result.ours.add(trials.run(Contender.OURS, false));
            for (Map.Entry<Contender, List<Outcome>> setting : apache.entrySet()) {
                setting.getValue().add(trials.run(setting.getKey(), false));
            }
        }
        return result;
    }

    static Comparison alone(Workload workload, Contender contender, int rounds, Trials trials) throws Exception {
        List<Outcome> outcomes = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            outcomes.add(trials.run(contender, false));
        }
        return contender == Contender.OURS
                ? new Comparison(workload, outcomes, Map.of())
                : new Comparison(workload, List.of(), Map.of(contender, outcomes));
    }

    /** The one of Apache's settings that has the better median of this figure. */
    Contender setting(Figure figure) {
        double tuned = median(outcomes(Contender.APACHE_TUNED), figure);
        double plain = median(outcomes(Contender.APACHE), figure);
        return (Double.isNaN(plain) && !Double.isNaN(tuned)) || figure.advantage(tuned, plain) > 1
                ? Contender.APACHE_TUNED
                : Contender.APACHE;
    }

    double ourMedian(Figure figure) {
        return median(ours, figure);
    }

    double apacheMedian(Figure figure) {
        return median(outcomes(setting(figure)), figure);
    }

    /** How many times better ours was in each round. */
    List<Double> advantages(Figure figure) {
        List<Outcome> theirs = outcomes(setting(figure));
        return IntStream.range(0, Math.min(ours.size(), theirs.size()))
                .mapToObj(round -> figure.advantage(
                        ours.get(round).get(figure), theirs.get(round).get(figure)))
                .toList();
    }

    double advantage(Figure figure) {
        return Statistics.median(advantages(figure));
    }

    private List<Outcome> outcomes(Contender setting) {
        return apache.getOrDefault(setting, List.of());
    }

    private static double median(List<Outcome> outcomes, Figure figure) {
        return Statistics.median(
                outcomes.stream().map(outcome -> outcome.get(figure)).toList());
    }
}
