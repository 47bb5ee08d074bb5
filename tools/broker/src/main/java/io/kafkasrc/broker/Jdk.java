package io.kafkasrc.broker;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** The programs of the JDK that runs this JVM. */
public final class Jdk {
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
