package io.kafkasrc.broker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** The entry point of a node's JVM: formats the storage on first start, runs Kafka, and ends with the parent. */
final class NodeMain {
    static final String ZOOKEEPER_ADDRESS = "zookeeper.connect";

    private static final String STORAGE_TOOL = "kafka.tools.StorageTool";

    private NodeMain() {}

    /** Takes the cluster's id, the cluster's directory and the node's directory. */
    public static void main(String[] args) throws Exception {
        Thread watchdog = new Thread(() -> haltWithParent(args[1]), "parent-watchdog");
        watchdog.setDaemon(true);
        watchdog.start();

        String config = Path.of(args[2], Node.CONFIG_FILE).toString();
        Properties settings = new Properties();
        try (InputStream file = Files.newInputStream(Path.of(config))) {
            settings.load(file);
        }
        String zooKeeper = settings.getProperty(ZOOKEEPER_ADDRESS);
        if (zooKeeper != null) {
            startZooKeeper(zooKeeper, new File(args[2], "zookeeper"));
        } else if (!Files.exists(Path.of(args[2], Node.DATA_DIRECTORY, "meta.properties"))) {
            int status = format("format", "--cluster-id=" + args[0], "--config", config);
            if (status != 0) {
                System.exit(status);
            }
        }
        // By reflection, so that this class runs with any version of the broker.
        Class.forName("kafka.Kafka").getMethod("main", String[].class).invoke(null, (Object) new String[] {config});
    }

    private static void startZooKeeper(String address, File data) throws ReflectiveOperationException {
        int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
        Class<?> server = Class.forName("org.apache.zookeeper.server.ZooKeeperServer");
        Class<?> factory = Class.forName("org.apache.zookeeper.server.ServerCnxnFactory");
        Object listener = factory.getMethod("createFactory", InetSocketAddress.class, int.class)
                .invoke(null, Loopback.socketAddress(port), 0);
        int tickMillis = 2_000;
        factory.getMethod("startup", server)
                .invoke(
                        listener,
                        server.getConstructor(File.class, File.class, int.class).newInstance(data, data, tickMillis));
    }

    private static int format(String... arguments) throws Exception {
        try {
            return (int) Class.forName(STORAGE_TOOL)
                    .getMethod("execute", String[].class, PrintStream.class)
                    .invoke(null, arguments, System.out);
        } catch (NoSuchMethodException e) {
            // Older brokers have only a main method, which ends its JVM.
            return startJvm(STORAGE_TOOL, arguments).waitFor();
        }
    }

    private static void haltWithParent(String clusterDirectory) {
        try {
            Janitor.awaitParentExit();
            // Kafka halts when its files vanish, so they cannot be removed from inside this JVM.
            startJvm(Janitor.class.getName(), clusterDirectory);
        } catch (IOException e) {
            System.err.println("Cannot remove " + clusterDirectory + ": " + e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static Process startJvm(String mainClass, String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Jdk.program("java"), "-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }
}
