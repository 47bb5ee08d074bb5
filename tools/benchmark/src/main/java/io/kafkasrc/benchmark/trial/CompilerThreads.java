package io.kafkasrc.benchmark.trial;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The JIT compiler's threads, of which a trial has a fixed number. Long after the hot code is compiled they stay busy
 * with code that hardly matters, which a job of hours does not feel and one of seconds does.
 *
 * <p>They are found through {@code /proc}. Where the system has none, they count as part of the job.
 */
final class CompilerThreads {
    private static final List<File> THREADS = find(ProcessHandle.current());

    private static boolean yielding;

    private CompilerThreads() {}

    static long cpuNanos() {
        return cpuNanos(THREADS);
    }

    /** The same for the JVMs that this one has started. */
    static long cpuNanosOfChildren() {
        return cpuNanos(ofChildren(ProcessHandle.current()));
    }

    private static long cpuNanos(List<File> threads) {
        return threads.stream()
                .mapToLong(thread -> Long.parseLong(read(thread, "schedstat").split(" ", 2)[0]))
                .sum();
    }

    /** From now on they, and the brokers' too, get only the CPU time that the job and the brokers leave. */
    static void giveWay() {
        if (yielding || THREADS.isEmpty()) {
            return;
        }
        yielding = true;
        List<String> command = new ArrayList<>(List.of("renice", "-n", "19", "-p"));
        // The benchmark's children are this trial and the brokers.
        ProcessHandle.current().parent().stream()
                .flatMap(benchmark -> ofChildren(benchmark).stream())
                .forEach(thread -> command.add(thread.getName()));
        try {
            Process renice = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (renice.onExit().join().exitValue() != 0) {
                throw new IOException("renice failed");
            }
        } catch (IOException e) {
            System.out.println("The compiler keeps its priority, which may lower the figures: " + e.getMessage());
        }
    }

    private static List<File> ofChildren(ProcessHandle parent) {
        return parent.children().flatMap(process -> find(process).stream()).toList();
    }

    private static List<File> find(ProcessHandle process) {
        File[] threads = new File("/proc/" + process.pid() + "/task")
                .listFiles(thread -> read(thread, "comm").matches("C[12] CompilerThre.*"));
        return threads == null ? List.of() : List.of(threads);
    }

    private static String read(File thread, String name) {
        try {
            return Files.readString(Path.of(thread.getPath(), name)).strip();
        } catch (IOException threadEnded) {
            return "0";
        }
    }
}
