package io.kafkasrc.cli.savepoint;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.cli.ReportingCommand;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import io.kafkasrc.state.Coverage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The settings of the job that would restore a source, as far as its state does not hold them. */
final class JobOptions {
    @Option(
            names = "--topic",
            split = ReportingCommand.COMMAS,
            splitSynopsisLabel = ",",
            paramLabel = "NAME",
            description = "The topics that the job will subscribe to. Default: as when it was saved.")
    List<String> topics = new ArrayList<>();

    @Option(names = "--topic-pattern", paramLabel = "REGEX", description = "The same, as a pattern.")
    @Nullable
    Pattern pattern;

    @Option(names = "--on-data-loss", paramLabel = "CHOICE", description = "The job's: fail (default) or continue.")
    OnDataLoss onDataLoss = OnDataLoss.FAIL;

    @Option(names = "--on-missing-topic", paramLabel = "CHOICE", description = "The job's: fail (default) or wait.")
    OnMissingTopic onMissingTopic = OnMissingTopic.FAIL;

    @Option(
            names = "--on-topic-replaced",
            paramLabel = "CHOICE",
            converter = Replacement.class,
            description = "The job's: verify (default), keep-offsets or from-beginning.")
    OnTopicReplaced onTopicReplaced = OnTopicReplaced.VERIFY;

    SourceSettings settings(SavedSource source, ClientProperties client) {
        var scan = new SourceSettings.Scan(
                subscription(source),
                OffsetsInitializer.earliest(),
                source.hasStop() ? OffsetsInitializer.latest() : null,
                Boundedness.CONTINUOUS_UNBOUNDED,
                null,
                null,
                Duration.ZERO,
                Assignment.BALANCED);
        return new SourceSettings(
                scan,
                new SourceSettings.Policies(onDataLoss, onTopicReplaced, onMissingTopic, OnBadRecord.FAIL, null),
                new SourceSettings.Flow(0, null, null, null),
                new SourceSettings.Commits(false, null),
                client);
    }

    private Subscription subscription(SavedSource source) {
        Coverage saved = source.coverage();
        if (!topics.isEmpty()) {
            return new Subscription.Topics(Set.copyOf(topics));
        }
        if (pattern != null) {
            return new Subscription.Matching(pattern);
        }
        // "Everything" stands for a subscription that the state does not know.
        if (saved.pattern() != null
                && !saved.withClosed(false).equals(Coverage.EVERYTHING)
                && saved.topics().isEmpty()) {
            return new Subscription.Matching(Pattern.compile(saved.pattern(), saved.patternFlags()));
        }
        if (!saved.partitions().isEmpty()) {
            return new Subscription.Partitions(saved.partitions());
        }
        Set<String> known = new HashSet<>(saved.topics());
        known.addAll(source.topics().keySet());
        return new Subscription.Topics(known);
    }

    /** Takes the choice as the table option spells it. */
    static final class Replacement implements ITypeConverter<OnTopicReplaced> {
        @Override
        public OnTopicReplaced convert(String text) {
            try {
                return OnTopicReplaced.valueOf(
                        text.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException("expected verify, keep-offsets or from-beginning");
            }
        }
    }
}
