package io.kafkasrc.benchmark;

import io.kafkasrc.benchmark.workload.Workload;
import io.kafkasrc.broker.Jdk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The class path of a trial's JVM, made from that of this one. */
final class TrialClassPath {
    private static final String OUR_SOURCE = "io/kafkasrc/KafkaSource.class";

    private TrialClassPath() {}

    /** Writes any jar that it needs under {@code scratch}. */
    static String of(Workload workload, Path scratch) throws IOException {
        // The registry format's jar holds its own copy of flink-avro, so a trial gets only one of the two.
        String unwanted = workload.dataset().payload().registrySchema() == null
                ? "flink-sql-avro-confluent-registry-"
                : "flink-avro-";
        List<Path> entries = new ArrayList<>();
        for (String name : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            Path entry = Path.of(name);
            if (Files.exists(entry.resolve(OUR_SOURCE))) {
                entries.add(packed(entry, scratch.resolve("kafkasrc.jar")));
            } else if (!new File(name).getName().startsWith(unwanted)) {
                entries.add(entry);
            }
        }
        return Jdk.classPath(entries);
    }

    /** Both connectors come from a jar, as they do for users. From a directory, each class takes longer to load. */
    private static Path packed(Path classes, Path jar) throws IOException {
        int status = ToolProvider.findFirst("jar")
                .orElseThrow(() -> new IOException("This Java has no jar tool; the benchmark needs a JDK."))
                .run(System.out, System.err, "--create", "--file", jar.toString(), "-C", classes.toString(), ".");
        if (status != 0) {
            throw new IOException("The connector could not be packed into " + jar + ".");
        }
        return jar;
    }
}
