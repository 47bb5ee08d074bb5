package io.kafkasrc.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command line of a node's JVM. */
final class NodeCommand {
    private NodeCommand() {}

    /** The command up to its last argument, the node's directory. */
    static List<String> of(String clusterId, Path clusterDirectory, boolean optimised) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Jdk.program("java"),
                "-Xms128m",
                "-Xmx2g",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.showDateTime=true"));
        command.addAll(optimised ? Jdk.OPTIMISE_HOT_CODE_ONLY : List.of("-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-cp", classPath(), NodeMain.class.getName(), clusterId, clusterDirectory.toString()));
        return List.copyOf(command);
    }

    private static String classPath() throws IOException {
        try (InputStream jars = NodeCommand.class.getResourceAsStream("broker.classpath")) {
            if (jars == null) {
                throw new IOException("The list of the broker's jars is missing. Run 'mvn compile' to write it.");
            }
            Path ownCode = Path.of(NodeMain.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return ownCode + File.pathSeparator + new String(jars.readAllBytes(), UTF_8).strip();
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
