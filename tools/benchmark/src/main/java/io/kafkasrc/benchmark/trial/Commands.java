package io.kafkasrc.benchmark.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.benchmark.job.Job;
import io.kafkasrc.benchmark.job.Read;
import io.kafkasrc.benchmark.job.Readers;
import io.kafkasrc.benchmark.job.StreamJob;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** The wall time of {@code tools/kafkasrc}, on a job's topics and savepoint. Apache's connector has no counterpart. */
public final class Commands {
    public static final List<Figure> FIGURES = List.copyOf(EnumSet.range(Figure.HELP, Figure.DDL));

    private Commands() {}

    /** A job that keeps this many bytes of state for each distinct value. */
    public static Job jobWithState(int bytesPerValue) {
        return StreamJob.of(Readers.strings())
                .then(values -> values.keyBy(value -> value, Types.STRING).filter(new Ballast(bytesPerValue)));
    }

    public static Map<Figure, Double> run(Trial trial) throws Exception {
        Path scratch = Path.of(trial.order().scratch());
        String savepoint = savepoint(trial, scratch);
        String cluster = "--bootstrap-servers=" + trial.order().properties().get("bootstrap.servers");
        List<String> topics = trial.dataset().topics();
        String moved = scratch.resolve("moved").toString();
        String converted = scratch.resolve("converted").toString();
        return Map.of(
                Figure.HELP, time("--help"),
                Figure.INSPECT, time("savepoint", "inspect", savepoint),
                Figure.INSPECT_WITH_CLUSTER, time("savepoint", "inspect", savepoint, cluster),
                Figure.SET_OFFSETS, time("savepoint", "set-offsets", savepoint, moved, "--to-earliest", cluster),
                Figure.CONVERT, time("savepoint", "convert", "--to=apache", savepoint, converted),
                Figure.DOCTOR, time("doctor", "--topic=" + String.join(",", topics), cluster),
                Figure.DDL, time("ddl", topics.getFirst(), cluster));
    }

    private static String savepoint(Trial trial, Path directory) {
        JobGraph plan = trial.plan(trial.job(), trial.read(Read.Extent.ENDLESS), Trial.ONLY_ON_REQUEST);
        try (RunningJob job = trial.start(plan, 1)) {
            job.awaitCount(trial.dataset().committedRecords() * trial.dataset().topicCount());
            String savepoint = job.savepoint(directory);
            CompilerThreads.giveWay();
            return savepoint;
        }
    }

    private static double time(String... arguments) throws IOException, InterruptedException, URISyntaxException {
        // These classes are in tools/benchmark/target/classes, and tools/bench has built the command line too.
        Path classes = Path.of(Commands.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> command =
                new ArrayList<>(List.of(classes.resolve("../../../kafkasrc").toString(), "--skip-build"));
        command.addAll(List.of(arguments));
        Stopwatch running = new Stopwatch();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(String.join(" ", command) + " failed:\n" + output);
        }
        return running.millis();
    }

    private static final class Ballast extends RichFilterFunction<String> {
        private static final long serialVersionUID = 1L;

        private final int bytes;

        Ballast(int bytes) {
            this.bytes = bytes;
        }

        @Override
        public boolean filter(String value) throws IOException {
            getRuntimeContext()
                    .getState(new ValueStateDescriptor<>("ballast", byte[].class))
                    .update(new byte[bytes]);
            return true;
        }
    }
}
