package io.kafkasrc.benchmark.trial;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import one.profiler.AsyncProfiler;

/** async-profiler, running only while an experiment measures. Without an event it does nothing. */
final class Profiler {
    private static final Path DIRECTORY = Path.of("target", "profiles");
    private static final int FRAMES_SHOWN = 14;
    private static final double SMALLEST_THREAD_PERCENT = 2;

    private final String event;
    private boolean running;
    private boolean keepSamples;

    Profiler(String event) {
        this.event = event;
    }

    void resume() {
        if (!event.isEmpty() && !running) {
            String interval = event.equals("alloc") ? "" : ",interval=2ms";
            execute((keepSamples ? "resume" : "start") + ",threads,event=" + event + interval);
            running = true;
            keepSamples = true;
        }
    }

    void pause() {
        if (running) {
            execute("stop");
            running = false;
        }
    }

    /** Pauses, and forgets the samples so far. */
    void discard() {
        pause();
        keepSamples = false;
    }

    /** Prints each busy thread's top frames, and writes all stacks as text and as a flame graph. */
    void report(String name) throws IOException {
        if (event.isEmpty()) {
            return;
        }
        pause();
        String stacks = execute("collapsed,threads");
        Path base = Files.createDirectories(DIRECTORY).resolve(name.toLowerCase(Locale.ROOT));
        Files.writeString(Path.of(base + ".txt"), stacks);
        execute("flamegraph,threads,file=" + base + ".html");
        System.out.print(topFrames(stacks));
        System.out.println("All stacks: " + base + ".txt and .html");
    }

    /** Summarises lines of the form {@code [thread tid=1];outer;inner 12}, in percent of all samples. The JIT compiler is not shown. */
    static String topFrames(String stacks) {
        Map<String, Long> threads = new HashMap<>();
        Map<String, Map<String, Long>> frames = new HashMap<>();
        stacks.lines().filter(line -> line.contains(";")).forEach(line -> {
            int space = line.lastIndexOf(' ');
            long samples = Long.parseLong(line.substring(space + 1));
            String thread = line.substring(0, line.indexOf(';')).replaceAll("^\\[| ?tid=\\d+]$", "");
            String frame = line.substring(line.lastIndexOf(';') + 1, space);
            threads.merge(thread, samples, Long::sum);
            frames.computeIfAbsent(thread, _ -> new HashMap<>()).merge(frame, samples, Long::sum);
        });
        double percent =
                100.0 / threads.values().stream().mapToLong(Long::longValue).sum();
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, Long> thread : largestFirst(threads)) {
            if (thread.getValue() * percent >= SMALLEST_THREAD_PERCENT
                    && !thread.getKey().contains("CompilerThre")) {
                text.append("%5.1f%% %s%n".formatted(thread.getValue() * percent, thread.getKey()));
                largestFirst(frames.getOrDefault(thread.getKey(), Map.of())).stream()
                        .limit(FRAMES_SHOWN)
                        .forEach(frame ->
                                text.append("  %8.1f%% %s%n".formatted(frame.getValue() * percent, frame.getKey())));
            }
        }
        return text.toString();
    }

    private static List<Map.Entry<String, Long>> largestFirst(Map<String, Long> samples) {
        return samples.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .toList();
    }

    private static String execute(String command) {
        try {
            return AsyncProfiler.getInstance().execute(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
