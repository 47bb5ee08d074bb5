package io.kafkasrc.broker;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** The programs of the JDK that runs this JVM. */
public final class Jdk {
    /**
     * Options that keep the optimising compiler for code that is ten times hotter than it asks by default. Otherwise it
     * spends the first half minute on start-up code, and takes that time from a benchmark on the same cores.
     */
    public static final List<String> OPTIMISE_HOT_CODE_ONLY = List.of(
            "-XX:Tier4InvocationThreshold=50000",
            "-XX:Tier4MinInvocationThreshold=6000",
            "-XX:Tier4CompileThreshold=150000",
            "-XX:Tier4BackEdgeThreshold=400000");

    private Jdk() {}

    /** The path of a program such as {@code java} or {@code keytool}. */
    public static String program(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** The value of a program's {@code -cp}. */
    public static String classPath(List<Path> jars) {
        return jars.stream().map(Path::toString).collect(joining(File.pathSeparator));
    }
}
