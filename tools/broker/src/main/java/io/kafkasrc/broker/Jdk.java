package io.kafkasrc.broker;

import java.nio.file.Path;

/** The programs of the JDK that runs this JVM. */
public final class Jdk {
    private Jdk() {}

    /** The path of a program such as {@code java} or {@code keytool}. */
    public static String program(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
