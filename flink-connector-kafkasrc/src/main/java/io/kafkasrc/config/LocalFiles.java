package io.kafkasrc.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads small files on this machine. An error names the setting, the path and the machine, and quotes no content. */
public final class LocalFiles {
    private static final int MAX_TEXT_MEBIBYTES = 1;
    private static final int MAX_STORE_MEBIBYTES = 16;

    private LocalFiles() {}

    /** The text of a UTF-8 file, without a byte order mark, carriage returns or spaces at the ends of its lines. */
    public static String text(String setting, Path file) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(read(setting, file, MAX_TEXT_MEBIBYTES)))
                    .toString()
                    .replaceFirst("^\uFEFF", "")
                    .lines()
                    .map(String::stripTrailing)
                    .collect(joining("\n"));
        } catch (CharacterCodingException e) {
            throw refusal(setting, file, "it is not UTF-8 text. Save it as UTF-8");
        }
    }

    /** The content of a key store or the like. */
    static byte[] bytes(String setting, Path file) {
        return read(setting, file, MAX_STORE_MEBIBYTES);
    }

    /** The names of the visible files in a directory, in order. */
    static List<String> list(String setting, Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> !Files.isDirectory(entry))
                    .map(entry -> entry.getFileName().toString())
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw refusal(setting, directory, reason(e));
        }
    }

    static IllegalArgumentException refusal(String setting, Path file, String reason) {
        return new IllegalArgumentException("Cannot use " + file.toAbsolutePath() + " for '" + setting
                + "' on the machine " + machine() + ": " + reason + ".");
    }

    /** The name of this host. */
    static String machine() {
        return ManagementFactory.getRuntimeMXBean().getName().replaceFirst(".*@", "");
    }

    private static byte[] read(String setting, Path file, int maxMebibytes) {
        if (Files.isDirectory(file)) {
            throw refusal(setting, file, "it is a directory, not a file");
        }
        int limit = maxMebibytes << 20;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(limit + 1);
            if (content.length > limit) {
                throw refusal(setting, file, "it is larger than " + maxMebibytes + " MB");
            }
            return content;
        } catch (IOException e) {
            throw refusal(setting, file, reason(e));
        }
    }

    private static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "it does not exist. In a job, the JobManager and every TaskManager need it";
        }
        if (failure instanceof AccessDeniedException) {
            return "the user " + System.getProperty("user.name") + " may not read it";
        }
        return failure instanceof NotDirectoryException ? "it is a file, not a directory" : failure.toString();
    }
}
