package io.kafkasrc.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.kafkasrc.cli.Main;
import io.kafkasrc.e2e.TestKafka;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What one run of the command line gave. */
public record Cli(int status, String out, String err) {

    /** Runs it in this JVM. */
    public static Cli run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Cli(status, out.toString(), err.toString());
    }

    /** Runs {@code command} against {@code kafka}. */
    static Cli onCluster(TestKafka kafka, List<Object> command, Object... options) {
        List<Object> arguments = new ArrayList<>(command);
        arguments.addAll(List.of(options));
        arguments.add("--bootstrap-servers=" + kafka.bootstrapServers());
        return run(arguments.toArray());
    }

    /** This run, which must have ended with {@code expected}. */
    public Cli exited(int expected) {
        assertThat(status).as("exit code, after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    public JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out);
    }
}
