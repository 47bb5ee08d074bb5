package io.kafkasrc.cli.storage;

import io.kafkasrc.cli.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.DefaultPluginManager;
import org.apache.flink.core.plugin.DirectoryBasedPluginFinder;
import org.apache.flink.core.plugin.PluginManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the plug-ins and settings for file systems such as S3 come from. */
public final class FileSystemOptions {
    @Option(
            names = "--flink-home",
            order = 900,
            paramLabel = "DIR",
            defaultValue = "${env:FLINK_HOME}",
            description = "A Flink installation, whose plugins/ and conf/config.yaml give access to s3://, gs:// and"
                    + " the like. Default: FLINK_HOME.")
    @Nullable
    Path home;

    @Option(
            names = "--flink-option",
            order = 901,
            paramLabel = "NAME=VALUE",
            description = "One setting for a file system, such as s3.endpoint. It wins over config.yaml.")
    Map<String, String> options = new LinkedHashMap<>();

    /** Makes the file systems available to this process. */
    public void install() throws IOException {
        if (home == null && options.isEmpty()) {
            return;
        }
        if (home != null && !Files.isDirectory(home)) {
            throw new CommandException("There is no folder " + home + ". Correct --flink-home or FLINK_HOME.");
        }
        Configuration configuration = home != null && Files.exists(home.resolve("conf/config.yaml"))
                ? GlobalConfiguration.loadConfiguration(home.resolve("conf").toString())
                : new Configuration();
        options.forEach(configuration::setString);
        FileSystem.initialize(configuration, plugins(configuration));
    }

    private @Nullable PluginManager plugins(Configuration configuration) throws IOException {
        return home == null || !Files.isDirectory(home.resolve("plugins"))
                ? null
                : new DefaultPluginManager(
                        new DirectoryBasedPluginFinder(home.resolve("plugins")).findPlugins(),
                        CoreOptions.getPluginParentFirstLoaderPatterns(configuration));
    }
}
