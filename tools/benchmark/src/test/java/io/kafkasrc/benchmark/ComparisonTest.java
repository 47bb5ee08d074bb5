package io.kafkasrc.benchmark;

import static io.kafkasrc.benchmark.job.Contender.APACHE;
import static io.kafkasrc.benchmark.job.Contender.APACHE_TUNED;
import static io.kafkasrc.benchmark.job.Contender.OURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Figure;
import io.kafkasrc.benchmark.trial.Outcome;
import io.kafkasrc.benchmark.trial.Outcome.Checksum;
import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.benchmark.workload.Workloads;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private final List<Contender> order = new ArrayList<>();

    @Test
    void fasterApacheSettingAlternatesWithOurs() throws Exception {
        Comparison result = compare("strings", 3, 2.0, 12.0, 3.0, 9.0, 3.0, 10.0, 2.0);

        assertThat(order).containsExactly(APACHE, OURS, APACHE_TUNED, OURS, APACHE_TUNED, OURS, APACHE_TUNED);
        assertThat(row(result)).startsWith("| strings | 10 | 3 (tuned) | 4x (3 to 5) | 2.5x | 4x | goal |");
    }

    @Test
    void whereLessIsBetterApacheGetsItsLowerValue() throws Exception {
        Comparison result = compare("checkpoints", 1, 10.0, 20.0, 40.0);

        assertThat(row(result)).endsWith("| 20 ms | 10 ms | 0.5x | 1x | | MISSED |");
    }

    @Test
    void limitIsJudgedOnOurValueAlone() throws Exception {
        assertThat(row(compare("allocation", 1, 300.0, 0.5, 300.0))).endsWith("| at most 1 | | met |");
        assertThat(row(compare("allocation", 1, 300.0, 16.0, 300.0))).endsWith("| at most 1 | | MISSED |");
    }

    @Test
    void differentOrEmptyOutputGivesNoResult() {
        assertThatThrownBy(() -> Comparison.alternate(
                        workload("strings"),
                        1,
                        (contender, checksum) -> new Outcome(Map.of(), new Checksum(5, contender == OURS ? 1 : 2))))
                .hasMessageContaining("checksums");
        assertThatThrownBy(() -> Comparison.alternate(
                        workload("strings"), 1, (contender, checksum) -> new Outcome(Map.of(), new Checksum(0, 0))))
                .hasMessageContaining("checksums");
    }

    private Comparison compare(String name, int rounds, Double... values) throws Exception {
        Iterator<Double> next = List.of(values).iterator();
        Figure figure = workload(name).mainFigure();
        return Comparison.alternate(workload(name), rounds, (contender, checksum) -> {
            order.add(contender);
            return new Outcome(Map.of(figure, next.next()), checksum ? new Checksum(5, 1) : null);
        });
    }

    private static Workload workload(String name) {
        return Workloads.select(List.of(name)).get(0);
    }

    private static String row(Comparison result) {
        return Report.of(List.of(result)).lines().toList().get(3).replaceAll(" +", " ");
    }
}
