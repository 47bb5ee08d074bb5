package io.kafkasrc.cli.plan;

import io.kafkasrc.cli.CommandException;
import io.kafkasrc.cli.Connector;
import io.kafkasrc.cli.Progress;
import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.cli.Table;
import io.kafkasrc.cli.storage.FileSystemOptions;
import io.kafkasrc.cli.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;
import org.apache.flink.core.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kafkasrc plan}. */
@Command(
        name = "plan",
        description = "Work on a compiled SQL plan.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = PlanCommand.Convert.class)
public final class PlanCommand {

    @Command(
            name = "convert",
            description = {
                "Rewrite a compiled plan so that its Kafka tables use another connector.",
                "",
                "Every operator keeps its uid, so the job's savepoints still fit."
            },
            footer = {
                "  kafkasrc plan convert --to kafkasrc plan.json plan-kafkasrc.json",
                "  kafkasrc plan convert --to apache plan-kafkasrc.json plan-apache.json"
            })
    static final class Convert extends ReportingCommand {
        @Parameters(index = "0", paramLabel = "PLAN", description = "What COMPILE PLAN wrote. It is never changed.")
        String input = "";

        @Parameters(index = "1", paramLabel = "OUTPUT", description = "A new file, for EXECUTE PLAN.")
        String output = "";

        @Option(
                names = "--to",
                required = true,
                paramLabel = "CONNECTOR",
                description = "The one that will run the output: ${COMPLETION-CANDIDATES}.")
        Connector target = Connector.KAFKASRC;

        @Mixin
        FileSystemOptions fileSystems = new FileSystemOptions();

        @Override
        protected Report run(Progress progress) throws IOException {
            fileSystems.install();
            Path destination = Storage.resolve(output);
            if (destination.getFileSystem().exists(destination)) {
                throw new CommandException(output + " already exists. Name a new file.");
            }
            CompiledPlan plan = read(Storage.resolve(input));
            List<CompiledPlan.Change> changes = plan.convert(target);
            Storage.writeNew(destination, out -> out.write(plan.toBytes()));
            return new Converted(destination.toString(), changes, plan.warnings());
        }

        private CompiledPlan read(Path file) throws IOException {
            try (InputStream in = file.getFileSystem().open(file)) {
                return CompiledPlan.read(in, input);
            } catch (FileNotFoundException e) {
                throw new CommandException("There is no file " + input + ".", e);
            }
        }
    }

    record Converted(String plan, List<CompiledPlan.Change> tables, List<String> warnings) implements Report {
        @Override
        public void print(PrintWriter out) {
            Table table = new Table("NODE", "TABLE", "USE", "BEFORE", "AFTER");
            tables.forEach(row -> table.add(row.node(), row.table(), row.use(), row.before(), row.after()));
            table.print(out);
            warnings.forEach(warning -> out.println("Warning: " + warning));
            out.println("Wrote " + plan);
        }
    }
}
