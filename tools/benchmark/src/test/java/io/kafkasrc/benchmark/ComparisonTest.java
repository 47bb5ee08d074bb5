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
    void eachFigureIsJudgedAgainstTheSettingThatIsBetterAtIt() throws Exception {
        Map<Contender, Map<Figure, Double>> figures = Map.of(
                OURS, Map.of(Figure.LATENCY_P50, 0.5, Figure.LATENCY_P99, 8.0),
                APACHE, Map.of(Figure.LATENCY_P50, 2.0, Figure.LATENCY_P99, 6.0),
                APACHE_TUNED, Map.of(Figure.LATENCY_P50, 1.0, Figure.LATENCY_P99, 9.0));

        Comparison result = Comparison.alternate(workload("latency"), 2, (contender, checksum) -> {
            order.add(contender);
            return new Outcome(figures.get(contender), new Checksum(5, 1));
        });

        assertThat(order).containsExactly(APACHE, OURS, APACHE_TUNED, OURS, APACHE, APACHE_TUNED);
        assertThat(Report.lines(result))
                .containsExactly(
                        "| latency | latency, p50 | 0.5 ms | 1 ms (tuned) | 2x (2 to 2) | 1x |  | met |",
                        "| latency | latency, p99 | 8 ms | 6 ms | 0.75x (0.75 to 0.75) | 1x |  | MISSED |");
    }

    @Test
    void workloadThatLeavesOutASettingJudgesNothingAgainstApache() {
        assertThat(Workloads.select(List.of()))
                .filteredOn(workload -> workload.rivals().size() < 2)
                .isNotEmpty()
                .flatMap(Workload::targets)
                .allMatch(target -> Double.isNaN(target.must()));
    }

    @Test
    void chartOfAWholeRunShowsOnlyTheHeadline() throws Exception {
        String chart = Chart.of(List.of(compare("lz4", 1, 2.0, 12.0, 3.0), compare("skewed", 1, 2.0, 9.0, 3.0)));

        assertThat(chart).contains("lz4", ">4.0×<", ">12.00<", ">3.00<").doesNotContain("one partition");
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
