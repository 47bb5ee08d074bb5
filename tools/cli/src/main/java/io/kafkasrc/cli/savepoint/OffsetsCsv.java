package io.kafkasrc.cli.savepoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kafkasrc.cli.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.kafka.common.TopicPartition;

/** Offsets in a CSV file: as {@code kafka-consumer-groups --export} writes them, or as a spreadsheet saves them. */
final class OffsetsCsv {
    private static final int MAX_MEBIBYTES = 32;
    private static final List<String> COLUMNS = List.of("topic", "partition", "offset");
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    private static final Pattern EDGES = Pattern.compile("^[\\h\\v\\uFEFF]++|(?<![\\h\\v])[\\h\\v]++$");

    /** Digits, and any zeros that a cell's format puts after them. */
    private static final Pattern PLAIN = Pattern.compile("\\+?(\\d{1,18})(?:[.,]00?)?");

    /** Groups of three, but not "1,000" or "1.000", which is 1 in half of the world. */
    private static final Pattern GROUPED =
            Pattern.compile("(?!\\d+[.,]000$)([1-9]\\d{0,2}([.,'\\h])\\d{3}(?:\\2\\d{3}){0,4})(?:(?!\\2)[.,]00?)?");

    private record Row(long line, List<String> cells) {}

    private final String file;

    private OffsetsCsv(String file) {
        this.file = file;
    }

    /** The next offset to read in each partition that {@code file} lists. */
    static Map<TopicPartition, Long> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_MEBIBYTES << 20);
            if (in.read() >= 0) {
                throw new CommandException(
                        file + " is larger than " + MAX_MEBIBYTES + " MB, so it is no list of offsets.");
            }
            return parse(file.toString(), new String(bytes, UTF_8));
        } catch (IOException e) {
            throw new CommandException("Cannot read " + file + " (" + e + ").", e);
        }
    }

    static Map<TopicPartition, Long> parse(String file, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new CommandException(
                    file + " is not UTF-8 text; it may be UTF-16 or a workbook. Save it as 'CSV UTF-8'.");
        }
        return new OffsetsCsv(file).parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
    }

    private Map<TopicPartition, Long> parse(String text) {
        String malformed = "";
        for (String delimiter : DELIMITERS) {
            try {
                List<Row> rows = rows(text, delimiter);
                for (int i = 0; i < rows.size(); i++) {
                    List<String> names = rows.get(i).cells.stream()
                            .map(cell -> cell.toLowerCase(Locale.ROOT))
                            .toList();
                    if (names.containsAll(COLUMNS)) {
                        return offsets(names, rows.get(i), rows.subList(i + 1, rows.size()));
                    }
                }
                if (!rows.isEmpty() && isData(rows.getFirst())) {
                    return offsets(COLUMNS, rows.getFirst(), rows);
                }
            } catch (IOException | UncheckedIOException e) {
                malformed = malformed.isEmpty() ? " A quote may be out of place: " + e.getMessage() : malformed;
            }
        }
        throw new CommandException(
                file + " has no header row with the columns topic, partition and offset, and does not"
                        + " begin with a row such as clicks,0,1200." + malformed);
    }

    /** The rows that are not empty, without their empty last cells. */
    private static List<Row> rows(String text, String delimiter) throws IOException {
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(true)
                .get();
        List<Row> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord record : parser) {
                List<String> cells = new ArrayList<>(record.stream()
                        .map(cell -> EDGES.matcher(cell).replaceAll(""))
                        .toList());
                while (!cells.isEmpty() && cells.getLast().isEmpty()) {
                    cells.removeLast();
                }
                if (!cells.isEmpty() && !cells.getFirst().startsWith("#")) {
                    rows.add(new Row(parser.getCurrentLineNumber(), cells));
                }
            }
        }
        return rows;
    }

    private static boolean isData(Row row) {
        return row.cells.size() >= COLUMNS.size()
                && PLAIN.matcher(row.cells.get(1)).matches();
    }

    private Map<TopicPartition, Long> offsets(List<String> names, Row first, List<Row> rows) {
        if (COLUMNS.stream().anyMatch(column -> Collections.frequency(names, column) > 1)) {
            throw refusal(first, "the columns topic, partition and offset must each be named once.");
        }
        if (rows.isEmpty()) {
            throw refusal(first, "no row follows the header.");
        }
        Map<TopicPartition, Long> offsets = new LinkedHashMap<>();
        for (Row row : rows) {
            if (row.cells.size() > names.size()) {
                throw refusal(
                        row,
                        "it has " + row.cells.size() + " cells, not " + names.size()
                                + ". Write numbers without thousands separators, and name every column in a header row.");
            }
            long number = number(row, names, "partition");
            if (number > Integer.MAX_VALUE) {
                throw refusal(row, number + " is too large for a partition.");
            }
            TopicPartition partition = new TopicPartition(cell(row, names, "topic"), (int) number);
            long offset = number(row, names, "offset");
            if (offsets.computeIfAbsent(partition, key -> offset) != offset) {
                throw refusal(row, partition + " was already given the offset " + offsets.get(partition) + ".");
            }
        }
        return offsets;
    }

    private String cell(Row row, List<String> names, String column) {
        int index = names.indexOf(column);
        if (index >= row.cells.size() || row.cells.get(index).isEmpty()) {
            throw refusal(row, "the " + column + " is missing. Fill it in, or delete the row.");
        }
        return row.cells.get(index);
    }

    private long number(Row row, List<String> names, String column) {
        String cell = cell(row, names, column);
        for (Pattern form : List.of(PLAIN, GROUPED)) {
            Matcher number = form.matcher(cell);
            if (number.matches()) {
                return Long.parseLong(number.group(1).replaceAll("\\D", ""));
            }
        }
        throw refusal(
                row,
                "the " + column + " '" + cell + "' is not plainly a whole number, 0 or more. Format the column"
                        + " as a number without decimals, exponent or thousands separators, and save it again.");
    }

    private CommandException refusal(Row row, String why) {
        return new CommandException(file + ", line " + row.line + ": " + why);
    }
}
