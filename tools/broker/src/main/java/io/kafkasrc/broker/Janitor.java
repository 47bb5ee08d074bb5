package io.kafkasrc.broker;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;

/** Removes a cluster's directory. As a process of its own, it does so once the process that started it has ended. */
final class Janitor {
    private Janitor() {}

    public static void main(String[] args) throws IOException {
        awaitParentExit();
        remove(new File(args[0]));
    }

    /** Standard input is a pipe from the parent, which the system closes however the parent ends. */
    static void awaitParentExit() throws IOException {
        System.in.transferTo(OutputStream.nullOutputStream());
    }

    /** Tolerates files that vanish, since the janitors of several nodes may work side by side. */
    static void remove(File file) throws IOException {
        File[] children = file.listFiles();
        if (children != null) {
            for (File child : children) {
                remove(child);
            }
        }
        Files.deleteIfExists(file.toPath());
    }
}
