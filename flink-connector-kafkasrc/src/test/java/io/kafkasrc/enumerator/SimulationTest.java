package io.kafkasrc.enumerator;

import org.junit.jupiter.api.Test;

/**
 * Drives the real enumerator and readers through random histories. {@code -Dsimulation.seed} and {@code
 * -Dsimulation.histories} choose others, or more.
 */
class SimulationTest {

    @Test
    void everyRecordIsReadOnceWhateverHappens() {
        long first = Long.getLong("simulation.seed", 0);
        long count = Long.getLong("simulation.histories", 2000);
        for (long seed = first; seed < first + count; seed++) {
            try {
                new History(seed).run();
            } catch (Exception | AssertionError e) {
                throw new AssertionError("Repeat with -Dsimulation.seed=" + seed + " -Dsimulation.histories=1", e);
            }
        }
    }
}
