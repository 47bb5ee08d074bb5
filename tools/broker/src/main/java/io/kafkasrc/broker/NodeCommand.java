package io.kafkasrc.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line of a node's JVM. */
final class NodeCommand {
    /** With so large a young generation, a pause of the collector seldom falls into a measurement. */
    private static final List<String> OPTIMISED =
            List.of("-Xms1g", "-Xmn800m", "-XX:+AlwaysPreTouch", "-XX:-UseDynamicNumberOfCompilerThreads");

    private NodeCommand() {}

    /** The command up to its last argument, the node's directory. */
    static List<String> of(String clusterId, Path clusterDirectory, boolean optimised, @Nullable String version)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Jdk.program("java"),
                "-Xmx2g",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.showDateTime=true"));
        command.addAll(optimised ? OPTIMISED : List.of("-Xms128m", "-XX:TieredStopAtLevel=1"));
        command.addAll(
                List.of("-cp", classPath(version), NodeMain.class.getName(), clusterId, clusterDirectory.toString()));
        return List.copyOf(command);
    }

    private static String classPath(@Nullable String version) throws IOException {
        String jars = version == null
                ? builtInJars()
                : Jdk.classPath(Maven.jars("org.apache.kafka:kafka_2.13:" + version, "org.slf4j:slf4j-simple:1.7.36"));
        try {
            Path ownCode = Path.of(NodeMain.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return ownCode + File.pathSeparator + jars;
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    private static String builtInJars() throws IOException {
        try (InputStream jars = NodeCommand.class.getResourceAsStream("broker.classpath")) {
            if (jars == null) {
                throw new IOException("The list of the broker's jars is missing. Run 'mvn compile' to write it.");
            }
            return new String(jars.readAllBytes(), UTF_8).strip();
        }
    }
}
