package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.job.Contender;
import io.kafkasrc.benchmark.trial.Effort;
import io.kafkasrc.benchmark.trial.Outcome;
import io.kafkasrc.benchmark.trial.TrialOrder;
import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.broker.Jdk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.InstantiationUtil;

/**
 * Runs each trial in a fresh JVM.
 *
 * @param settings what all trials share
 * @param jvmOptions more options for every trial's JVM
 * @param ourProperties more Kafka properties for our connector
 * @param progress gets what a trial prints
 */
record TrialLauncher(
        TrialOrder.Settings settings,
        List<String> jvmOptions,
        Map<String, String> ourProperties,
        PrintWriter progress) {

    // G1 is what a TaskManager gets by default. Skipping verification only shortens the start.
    private static final List<String> JVM = List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:-UseDynamicNumberOfCompilerThreads",
            "-XX:+UseG1GC",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+DebugNonSafepoints",
            "-XX:-BytecodeVerificationRemote",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED");

    /**
     * Options that keep the optimising compiler for code that is ten times hotter than it asks by default. Otherwise it
     * spends the first half minute on start-up code, and takes that time from a benchmark on the same cores.
     */
    private static final List<String> OPTIMISE_HOT_CODE_ONLY = List.of(
            "-XX:Tier4InvocationThreshold=50000",
            "-XX:Tier4MinInvocationThreshold=6000",
            "-XX:Tier4CompileThreshold=150000",
            "-XX:Tier4BackEdgeThreshold=400000");

    Outcome run(Stage stage, Workload workload, Contender contender, boolean checksum)
            throws IOException, InterruptedException, ClassNotFoundException {
        Path scratch = stage.newScratchDirectory();
        Path orderFile = scratch.resolve("order");
        Path outcomeFile = scratch.resolve("outcome");
        Path logFile = scratch.resolve("log");
        Map<String, String> properties = new HashMap<>(stage.clientProperties());
        if (contender == Contender.OURS) {
            properties.putAll(ourProperties);
        }
        Files.write(
                orderFile,
                InstantiationUtil.serializeObject(new TrialOrder(
                        workload.name(),
                        contender,
                        checksum,
                        properties,
                        stage.registryUrl(),
                        scratch.toString(),
                        settings)));

        List<String> command = new ArrayList<>(List.of(Jdk.program("java")));
        command.addAll(JVM);
        // A smoke run should be cheap. A timed one should not meet fresh pages of memory while it measures.
        command.add(settings.effort() == Effort.SMOKE ? "-XX:TieredStopAtLevel=1" : "-XX:+AlwaysPreTouch");
        command.addAll(OPTIMISE_HOT_CODE_ONLY);
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", TrialClassPath.of(workload, scratch), TrialMain.class.getName()));
        command.addAll(List.of(orderFile.toString(), outcomeFile.toString()));
        Process process =
                new ProcessBuilder(command).redirectError(logFile.toFile()).start();
        try (BufferedReader printed = process.inputReader()) {
            printed.lines().forEach(line -> progress.println("      " + line));
        }
        if (process.waitFor() != 0) {
            throw new IOException(contender.label() + " failed:\n" + Files.readString(logFile));
        }
        return InstantiationUtil.deserializeObject(Files.readAllBytes(outcomeFile), Outcome.class.getClassLoader());
    }
}
