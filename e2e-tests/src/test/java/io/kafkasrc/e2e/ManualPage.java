package io.kafkasrc.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A Markdown page whose code blocks a test runs, or holds equal to its own code. */
public record ManualPage(String text) {

    /** The page at this path from the project's root. */
    public static ManualPage at(String path) {
        return new ManualPage(read(Path.of("..", path)));
    }

    /** The contents of the blocks that are fenced as {@code language}, in order. There must be one. */
    public List<String> blocks(String language) {
        List<String> blocks = Pattern.compile("(?ms)^```" + language + "\\R(.*?)^```")
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).as("the page's %s blocks", language).isNotEmpty();
        return blocks;
    }

    /** Checks that each Java block stands in the source of {@code test}, apart from imports and white space. */
    public void assertJavaIsQuotedFrom(Class<?> test) {
        String code = squeezed(read(Path.of("src/test/java", test.getName().replace('.', '/') + ".java")));
        assertThat(blocks("java").stream().filter(block -> !code.contains(squeezed(block))))
                .as("examples that are not in %s", test.getSimpleName())
                .isEmpty();
    }

    private static String squeezed(String code) {
        return code.replaceAll("(?m)^import .*|\\s", "");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
