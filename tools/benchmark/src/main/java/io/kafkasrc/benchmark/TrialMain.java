package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.trial.Outcome;
import io.kafkasrc.benchmark.trial.Trial;
import io.kafkasrc.benchmark.trial.TrialOrder;
import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.benchmark.workload.Workloads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.InstantiationUtil;

/** The entry point of a trial's JVM. */
final class TrialMain {
    private TrialMain() {}

    /** Takes the file that holds the order, and the file to write the outcome to. */
    public static void main(String[] args) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        ProcessHandle.current().parent().ifPresent(TrialMain::exitWith);
        TrialOrder order = InstantiationUtil.deserializeObject(
                Files.readAllBytes(Path.of(args[0])), TrialMain.class.getClassLoader());
        Workload workload = Workloads.select(List.of(order.workload())).getFirst();
        Outcome outcome = new Trial(order, workload.dataset(), workload.job()).run(workload.experiment());
        Files.write(Path.of(args[1]), InstantiationUtil.serializeObject(outcome));
        System.exit(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing runs after it.
    private static void exitWith(ProcessHandle parent) {
        parent.onExit().thenRun(() -> System.exit(1));
    }
}
