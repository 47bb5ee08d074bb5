package io.kafkasrc.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    /** Transactions, since Apache's connector then also vouches for the most intricate log that we write. */
    @Test
    void smokeRunComparesBothConnectorsAndDrawsAChart(@TempDir Path directory) throws Exception {
        Path chart = directory.resolve("chart.svg");

        int status = bench("--smoke", "--chart", chart.toString(), "transactions");

        assertThat(status).as(err.toString()).isZero();
        assertThat(err.toString()).contains("equal checksums");
        assertThat(out.toString())
                .containsPattern("\\| transactions +\\| [\\d.]+ +\\| [\\d.]+.*\\| [\\d.]+x +\\| 1.2x +\\| 2x");
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(chart.toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains("strings in transactions");
    }

    @Test
    void listNamesGroupsAndWorkloads() {
        assertThat(bench("--list")).isZero();
        assertThat(out.toString()).contains("datastream\n  strings ", "push-down\n  where-offset ");
    }

    @Test
    void unknownWorkloadIsRefusedBeforeAnythingRuns() {
        assertThat(bench("strings", "strongs")).isEqualTo(2);
        assertThat(err.toString()).startsWith("No workload or group is named strongs.");
    }

    @Test
    void roundsOfAnUnknownWorkloadAreRefusedBeforeAnythingRuns() {
        assertThat(bench("--rounds-of", "datastream=3,strongs=2")).isEqualTo(2);
        assertThat(err.toString()).startsWith("No workload or group is named strongs.");
    }

    private int bench(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }
}
