package io.kafkasrc.config;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One JAAS entry. Kafka's parser and the JDK's quote the text at which they stop, which is often a password, so they
 * only ever see what {@link #text} writes.
 *
 * @param module the name of the login module's class
 */
record Login(String module, String flag, Map<String, String> options) {
    private static final String SECTION = "KafkaClient";
    private static final Pattern NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\w.$*-]*");
    private static final Set<String> FLAGS = Set.of("required", "requisite", "sufficient", "optional");

    /**
     * Reads a bare entry, as in {@code sasl.jaas.config}, or the {@code KafkaClient} section of a JAAS file.
     *
     * @throws IllegalArgumentException with the second half of a sentence, which quotes nothing from {@code text}
     */
    static Login parse(String text) {
        List<Login> entries = new Parser(text).clientEntries();
        if (entries.size() != 1) {
            throw new IllegalArgumentException("must hold one login module, alone or in a section " + SECTION
                    + " { ... };, but holds " + entries.size() + ".");
        }
        return entries.get(0);
    }

    /** Whether Kafka's own parser would take {@code text} as it stands, so that it cannot quote from it. */
    static boolean isBareEntry(String text) {
        String unquoted = text.replaceAll("\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'[^'\\n]*+'", "x");
        return unquoted.matches("\\s*[\\w.$]+\\s+\\w+(?:\\s+[\\w.$-]+\\s*=\\s*[A-Za-z][\\w.$-]*)*+\\s*;\\s*");
    }

    Login withModule(String other) {
        return new Login(other, flag, options);
    }

    /** The entry as {@code sasl.jaas.config} takes it. */
    String text() {
        return options.entrySet().stream()
                .map(option -> " " + option.getKey() + "=" + quote(option.getValue()))
                .collect(joining("", module + " " + flag, ";"));
    }

    private static String quote(String value) {
        return '"'
                + value.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    @Override
    public String toString() {
        return module;
    }

    /** Uses the tokenizer that Kafka and the JDK use, so that quotes, escapes and comments mean the same. */
    private static final class Parser {
        private final StreamTokenizer tokens;

        Parser(String text) {
            tokens = new StreamTokenizer(new StringReader(text));
            tokens.resetSyntax();
            tokens.wordChars('!', 0xFF);
            tokens.whitespaceChars(0, ' ');
            tokens.whitespaceChars(0xA0, 0xA0);
            // An entry that was copied out of a properties file still has these at the ends of its lines.
            tokens.whitespaceChars('\\', '\\');
            "{}=;/".chars().forEach(tokens::ordinaryChar);
            tokens.quoteChar('"');
            tokens.quoteChar('\'');
            tokens.commentChar('#');
            tokens.slashSlashComments(true);
            tokens.slashStarComments(true);
            advance();
        }

        List<Login> clientEntries() {
            List<Login> entries = new ArrayList<>();
            while (tokens.ttype != StreamTokenizer.TT_EOF) {
                String name = word("the name of a login module");
                if (!skip('{')) {
                    entries.add(entry(name));
                    continue;
                }
                while (!skip('}')) {
                    Login entry = entry(word("the name of a login module, or '}'"));
                    if (name.equals(SECTION)) {
                        entries.add(entry);
                    }
                }
                skip(';');
            }
            return entries;
        }

        private Login entry(String module) {
            String expected = "'required' after the name of the login module";
            String flag = word(expected).toLowerCase(Locale.ROOT);
            require(NAME.matcher(module).matches() && FLAGS.contains(flag), expected);
            Map<String, String> options = new LinkedHashMap<>();
            while (!skip(';')) {
                String name = word("name=\"value\", or the ';' that ends the entry");
                require(NAME.matcher(name).matches() && skip('='), "an option of the form name=\"value\"");
                boolean curly = tokens.ttype == StreamTokenizer.TT_WORD && tokens.sval.matches("[\u2018-\u201F].*");
                require(!curly, "straight quotes, not typographic ones");
                options.put(name, word("a value in double quotes"));
            }
            return new Login(module, flag, options);
        }

        private String word(String expected) {
            String word = tokens.sval;
            require(word != null, expected);
            advance();
            return word;
        }

        private boolean skip(char symbol) {
            boolean found = tokens.ttype == symbol;
            if (found) {
                advance();
            }
            return found;
        }

        private void advance() {
            try {
                tokens.nextToken();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void require(boolean condition, String expected) {
            if (!condition) {
                throw new IllegalArgumentException("is not a JAAS entry: line " + tokens.lineno() + " needs " + expected
                        + ". The form is: the.LoginModule required username=\"...\" password=\"...\"; with \\ before"
                        + " each \" or \\ in a value. In a properties file, end each line but the last with \\.");
            }
        }
    }
}
