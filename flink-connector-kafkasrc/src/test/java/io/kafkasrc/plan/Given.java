package io.kafkasrc.plan;

import io.kafkasrc.api.Assignment;
import io.kafkasrc.api.OffsetsInitializer;
import io.kafkasrc.api.OnBadRecord;
import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnMissingTopic;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.api.ScanFilter;
import io.kafkasrc.config.ClientProperties;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.Boundedness;

/** The settings of a source under test. Its address is never connected to. */
public final class Given {
    public Subscription subscription;
    public OffsetsInitializer start = OffsetsInitializer.earliest();
    public OffsetsInitializer stop;
    public ScanFilter filter;
    public Duration discovery = Duration.ofSeconds(1);
    public Assignment assignment = Assignment.BALANCED;
    public OnDataLoss onDataLoss = OnDataLoss.FAIL;
    public OnTopicReplaced onTopicReplaced = OnTopicReplaced.VERIFY;
    public OnMissingTopic onMissingTopic = OnMissingTopic.FAIL;
    public final Map<String, String> properties = new HashMap<>(Map.of("bootstrap.servers", "kafka.invalid:9092"));

    public Given topics(String... names) {
        subscription = new Subscription.Topics(Set.of(names));
        return this;
    }

    public Given pattern(String regex) {
        subscription = new Subscription.Matching(Pattern.compile(regex));
        return this;
    }

    public SourceSettings settings() {
        Boundedness boundedness = stop == null ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
        return new SourceSettings(
                new SourceSettings.Scan(subscription, start, stop, boundedness, filter, null, discovery, assignment),
                new SourceSettings.Policies(onDataLoss, onTopicReplaced, onMissingTopic, OnBadRecord.FAIL, null),
                new SourceSettings.Flow(1 << 20, null, null, null),
                new SourceSettings.Commits(false, null),
                new ClientProperties(properties, null));
    }
}
