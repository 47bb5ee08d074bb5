package io.kafkasrc.cli.demo;

import io.kafkasrc.cli.ClusterOptions;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tools/kafkasrc demo}. */
@Command(
        name = "demo",
        sortOptions = false,
        description = {
            "Run a windowed SQL query over Kafka, and check that every event is counted once.",
            "",
            "Without options it starts Kafka and Flink on this machine, and adds a partition and fails the query's"
                    + " tasks midway."
        })
public final class DemoCommand implements Callable<Integer> {
    @ArgGroup(
            exclusive = false,
            heading = "%nTo count the records of your own topic instead, writing and committing nothing:%n")
    @Nullable
    OwnTopic own;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        PrintWriter out = spec.commandLine().getOut();
        if (own != null && !own.isGiven()) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "Missing --bootstrap-servers, or a file that names them.");
        }
        if (own != null && own.limit < 1) {
            throw new CommandLine.ParameterException(spec.commandLine(), "--limit must be at least 1.");
        }
        boolean countedOnce = own == null
                ? new ClickDemo(out).run()
                : new OwnTopicDemo(out).run(own.tableOptions(), own.topic, own.limit);
        return countedOnce ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    static final class OwnTopic extends ClusterOptions {
        @Option(names = "--topic", required = true, paramLabel = "NAME", description = "The topic to read.")
        String topic = "";

        @Option(
                names = "--limit",
                paramLabel = "RECORDS",
                defaultValue = "500000",
                description = "Stop after this many records. Default: ${DEFAULT-VALUE}.")
        int limit;
    }
}
