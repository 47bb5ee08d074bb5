package io.kafkasrc.benchmark.trial;

import java.util.Map;

/** A way to run a workload's job and take figures from it. */
public interface Experiment {
    Map<Figure, Double> run(Trial trial) throws Exception;
}
