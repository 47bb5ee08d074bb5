package io.kafkasrc.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** The {@code mvn} on the PATH, for class paths that no module has: those of other versions of Kafka and Flink. */
public final class Maven {
    private static final String LIST_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";

    private Maven() {}

    /**
     * The jars of a project that depends on these, each given as {@code group:artifact:version}, in Maven's order.
     * Downloads what is missing, and remembers the answer under {@code target/}.
     */
    public static synchronized List<Path> jars(String... artifacts) {
        String pom =
                """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>io.kafkasrc</groupId>
                  <artifactId>class-path</artifactId>
                  <version>1</version>
                  <dependencies>%s</dependencies>
                </project>
                """.formatted(Arrays.stream(artifacts).map(Maven::dependency).collect(joining()));
        Path project = Path.of(
                "target",
                "class-paths",
                UUID.nameUUIDFromBytes(pom.getBytes(UTF_8)).toString());
        Path list = project.resolve("jars");
        try {
            if (!Files.exists(list) || !read(list).stream().allMatch(Files::exists)) {
                // In a directory of its own, since another JVM may be asking the same.
                Path own = Files.createTempDirectory(Files.createDirectories(project), "project");
                Files.writeString(own.resolve("pom.xml"), pom);
                run(own, LIST_JARS, "-Dmdep.outputFile=jars");
                Files.move(own.resolve("jars"), list, StandardCopyOption.ATOMIC_MOVE);
            }
            return read(list);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs Maven in a directory, and fails with its output if it does. */
    public static void run(Path directory, String... arguments) {
        List<String> command = new ArrayList<>(List.of("mvn", "--batch-mode", "--quiet"));
        command.addAll(List.of(arguments));
        ProcessBuilder maven = new ProcessBuilder(command).directory(directory.toFile());
        maven.environment().putIfAbsent("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        try {
            Process process = maven.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed in " + directory + ":\n" + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run mvn. Is it on the PATH?", e);
        }
    }

    private static String dependency(String artifact) {
        String[] parts = artifact.split(":", 3);
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
                .formatted(parts[0], parts[1], parts[2]);
    }

    private static List<Path> read(Path list) throws IOException {
        return Arrays.stream(Files.readString(list).strip().split(File.pathSeparator))
                .map(Path::of)
                .toList();
    }
}
