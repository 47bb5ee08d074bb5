package io.kafkasrc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Keeps the examples in the help, and the options in the manual, true to those that exist. */
class ManualTest {
    private static final Path MANUAL = Path.of("../../docs/command-line.md");
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^ *kafkasrc ((?:.*\\\\\\R)*.*)");

    @Test
    void everyCommandHasAnExampleAndEveryOptionIsInTheManual() throws IOException {
        String manual = Files.readString(MANUAL);
        List<CommandLine> commands = withSubcommands(Main.commandLine())
                .filter(command -> command.getCommand() instanceof ReportingCommand)
                .toList();

        assertThat(commands).hasSize(7).allSatisfy(command -> {
            assertThat(parseExamples(command.getUsageMessage())).isPositive();
            command.getCommandSpec()
                    .options()
                    .forEach(option -> assertThat(manual).contains("`" + option.longestName()));
        });
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(ManualTest::withSubcommands));
    }

    private static int parseExamples(String text) {
        List<String> examples = EXAMPLE.matcher(text)
                .results()
                .map(example -> example.group(1))
                .filter(line -> line.contains("--") || line.startsWith("savepoint"))
                .toList();
        examples.forEach(example -> Main.commandLine().parseArgs(example.split("[\\s\\\\]+")));
        return examples.size();
    }
}
