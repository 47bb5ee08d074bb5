package io.kafkasrc.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.broker.Jdk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A child JVM with a class path of its own. Its output and temporary files go to a directory, which is also Flink's. */
public final class Jvm implements AutoCloseable {
    private static final int TAIL_CHARACTERS = 12_000;
    private static final List<String> OPTIONS = List.of(
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            // So that a full collection frees whatever only caches hold.
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.log.io.kafkasrc=info",
            // Where kafka-clients logs its version.
            "-Dorg.slf4j.simpleLogger.log.org.apache.kafka.common.utils=info");

    private final Process process;
    private final Path output;

    /** Starts it, on the Java that runs the tests. */
    public Jvm(Path directory, List<Path> jars, String mainClass, String... arguments) throws IOException {
        this(Jdk.program("java"), directory, jars, mainClass, arguments);
    }

    Jvm(String java, Path directory, List<Path> jars, String mainClass, String... arguments) throws IOException {
        output = Files.createTempFile(directory, mainClass.substring(mainClass.lastIndexOf('.') + 1), ".log");
        List<String> command = new ArrayList<>(List.of(java, "-Djava.io.tmpdir=" + directory));
        command.addAll(OPTIONS);
        command.addAll(List.of("-cp", Jdk.classPath(jars), mainClass));
        command.addAll(List.of(arguments));
        if (!Files.exists(directory.resolve("config.yaml"))) {
            Files.writeString(directory.resolve("config.yaml"), "rest.bind-address: 127.0.0.1");
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("FLINK_CONF_DIR", directory.toString());
        process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Waits for it to end without an error, and returns what it printed. */
    public String result() throws InterruptedException {
        try (this) {
            assertThat(process.waitFor(3, TimeUnit.MINUTES) && process.exitValue() == 0)
                    .withFailMessage(() -> "The JVM failed or hangs. Its output ends with:\n" + tail())
                    .isTrue();
        }
        return output();
    }

    /** What it has printed so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The end of its output, without stack frames. */
    public String tail() {
        String text = output().replaceAll("(?m)((?:^\tat .*\\R){3})(?:^\tat .*\\R)++", "$1");
        return text.substring(Math.max(0, text.length() - TAIL_CHARACTERS));
    }

    /** The answer to a {@code jcmd} command. */
    public String diagnose(String command) throws IOException {
        Process jcmd = new ProcessBuilder(Jdk.program("jcmd"), String.valueOf(process.pid()), command)
                .redirectErrorStream(true)
                .start();
        String answer = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
        assertThat(jcmd.onExit().join().exitValue()).as(answer).isZero();
        return answer;
    }

    /** Kills it, as a crash would. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
