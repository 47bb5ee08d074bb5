package io.kafkasrc.config;

import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigConstants;
import org.apache.kafka.common.config.SaslConfigs;
import org.jspecify.annotations.Nullable;

/**
 * The files that hold client properties. Only their paths travel in the job graph.
 *
 * @param propertiesFile a Java properties file, which properties that are given directly beat
 * @param propertiesDir a directory with one file per property, which beats properties that are given directly
 * @param keys the files of that directory to read; all if empty
 * @param jaasFile a login, which beats every {@code sasl.jaas.config}
 */
public record ClientFiles(
        @Nullable String propertiesFile,
        @Nullable String propertiesDir,
        List<String> keys,
        @Nullable String jaasFile) implements Serializable {

    static final String PROPERTIES_FILE = "properties-file";
    static final String PROPERTIES_DIR = "properties-dir";
    static final String JAAS_FILE = "jaas-file";

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    /** What else a mounted secret tends to hold, and what editors leave behind. */
    private static final Pattern OTHER_FILE = Pattern.compile(
            "(?i).*(\\.(jks|p12|pfx|pkcs12|bcfks|pem|crt|cer|der|key|keytab|keystore|truststore|conf|jaas|properties"
                    + "|json|ya?ml|md|bak|tmp|swp)|~)|keystore|truststore|keytab|cacerts");

    /** No files. */
    public static final ClientFiles NONE = new ClientFiles(null, null, List.of(), null);

    /** Strips the paths and keys, and refuses blank ones. */
    public ClientFiles {
        propertiesFile = tidy(PROPERTIES_FILE, propertiesFile);
        propertiesDir = tidy(PROPERTIES_DIR, propertiesDir);
        jaasFile = tidy(JAAS_FILE, jaasFile);
        keys = keys.stream().map(String::strip).toList();
        if (propertiesDir == null && !keys.isEmpty()) {
            throw new IllegalArgumentException(
                    "'properties-dir.keys' picks files from 'properties-dir', which is not set. Set both or neither.");
        }
        if (!keys.stream().allMatch(NAME.asMatchPredicate())) {
            throw new IllegalArgumentException("Each of 'properties-dir.keys' must be the name of one property,"
                    + " such as sasl.jaas.config. In SQL, put ';' between them.");
        }
    }

    private static @Nullable String tidy(String setting, @Nullable String path) {
        // Content in place of a path would come back in the message that no such file exists.
        if (path != null
                && (path.isBlank() || path.contains("\"") || path.strip().contains("\n"))) {
            throw new IllegalArgumentException("'" + setting + "' must be a path, without quotes or line breaks.");
        }
        return path == null ? null : path.strip();
    }

    /** A copy with this properties file. */
    public ClientFiles withPropertiesFile(String path) {
        return new ClientFiles(Objects.requireNonNull(path, "the path is null"), propertiesDir, keys, jaasFile);
    }

    /** A copy with this directory and these of its files. */
    public ClientFiles withPropertiesDir(String path, List<String> chosen) {
        return new ClientFiles(propertiesFile, Objects.requireNonNull(path, "the path is null"), chosen, jaasFile);
    }

    /** A copy with this JAAS file. */
    public ClientFiles withJaasFile(String path) {
        return new ClientFiles(propertiesFile, propertiesDir, keys, Objects.requireNonNull(path, "the path is null"));
    }

    /** Whether there is any file to read. */
    public boolean any() {
        return propertiesFile != null || propertiesDir != null || jaasFile != null;
    }

    /** Reads the files, and lays them under and over {@code given}. */
    Map<String, Property> merge(Map<String, Object> given) {
        Map<String, Property> merged = new TreeMap<>();
        if (propertiesFile != null) {
            Path file = locate(propertiesFile);
            readProperties(file).forEach((key, value) -> merged.put(key, new Property(value, PROPERTIES_FILE, file)));
        }
        given.forEach((key, value) -> merged.put(key, Property.given(value)));
        if (propertiesDir != null) {
            Path directory = locate(propertiesDir);
            for (String key : keys.isEmpty() ? propertiesIn(directory) : keys) {
                merged.put(key, readWhole(PROPERTIES_DIR, directory.resolve(key)));
            }
        }
        if (jaasFile != null) {
            merged.put(SaslConfigs.SASL_JAAS_CONFIG, readWhole(JAAS_FILE, locate(jaasFile)));
        }
        return merged;
    }

    /** Flink's scripts export its configuration directory. On YARN, and in an IDE, it is the working directory. */
    private static Path locate(String path) {
        String base = Objects.requireNonNullElse(System.getenv(ConfigConstants.ENV_FLINK_CONF_DIR), "");
        return Path.of(base).resolve(path).toAbsolutePath().normalize();
    }

    private static Property readWhole(String setting, Path file) {
        return new Property(LocalFiles.text(setting, file).strip(), setting, file);
    }

    private List<String> propertiesIn(Path directory) {
        List<String> names = new ArrayList<>(LocalFiles.list(PROPERTIES_DIR, directory));
        if (names.isEmpty()) {
            throw LocalFiles.refusal(PROPERTIES_DIR, directory, "it holds no files. Check that the secret is mounted");
        }
        List<Path> others = Stream.of(propertiesFile, jaasFile)
                .filter(Objects::nonNull)
                .map(ClientFiles::locate)
                .toList();
        names.removeIf(name -> others.contains(directory.resolve(name))
                || (!PropertyNames.isKnown(name) && OTHER_FILE.matcher(name).matches()));
        return names;
    }

    private static Map<String, String> readProperties(Path file) {
        String text = LocalFiles.text(PROPERTIES_FILE, file);
        Properties parsed = new Properties();
        try {
            parsed.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            throw LocalFiles.refusal(PROPERTIES_FILE, file, "it has a broken \\u escape. Write a backslash as \\\\");
        }
        Map<String, String> properties = new TreeMap<>();
        for (String key : parsed.stringPropertyNames()) {
            String value = parsed.getProperty(key).strip();
            // A stray line of a key or a password would become a name, and Kafka logs the names it does not know.
            if (!NAME.matcher(key).matches() || (!key.contains(".") && value.matches("=*"))) {
                throw LocalFiles.refusal(
                        PROPERTIES_FILE,
                        file,
                        "line " + lineOf(key, text) + " is not of the form name=value."
                                + " End a line with \\ if its value goes on in the next");
            }
            properties.put(key, value);
        }
        return properties;
    }

    private static long lineOf(String key, String text) {
        String start = key.isEmpty() ? "=" : key;
        return 1
                + text.lines()
                        .takeWhile(line -> !line.replace("\\", "").strip().startsWith(start))
                        .count();
    }

    @Override
    public String toString() {
        return String.join(
                " or ",
                Stream.of(propertiesDir, propertiesFile, jaasFile)
                        .filter(Objects::nonNull)
                        .toList());
    }
}
