package io.kafkasrc.benchmark.workload;

import io.kafkasrc.benchmark.trial.Figure;

/**
 * What is asked of one figure. A bound that does not apply is NaN.
 *
 * @param figure the figure
 * @param must the least advantage over Apache's connector that is acceptable
 * @param goal the advantage to aim for
 * @param limit the most that our own value may be
 */
public record Target(Figure figure, double must, double goal, double limit) {
    static Target faster(double must, double goal) {
        return new Target(Figure.THROUGHPUT, must, goal, Double.NaN);
    }

    static Target better(Figure figure, double must) {
        return new Target(figure, must, Double.NaN, Double.NaN);
    }

    static Target noWorse(Figure figure) {
        return better(figure, 1);
    }

    static Target atMost(Figure figure, double limit) {
        return new Target(figure, Double.NaN, Double.NaN, limit);
    }

    static Target shown(Figure figure) {
        return atMost(figure, Double.NaN);
    }

    /** "goal", "met" or "MISSED"; empty if there is nothing to judge. */
    public String verdict(double ours, double advantage) {
        if (advantage < must || ours > limit) {
            return "MISSED";
        }
        if (advantage >= goal) {
            return "goal";
        }
        return advantage >= must || ours <= limit ? "met" : "";
    }
}
