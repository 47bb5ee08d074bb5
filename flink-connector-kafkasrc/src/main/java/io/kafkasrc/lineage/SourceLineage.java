package io.kafkasrc.lineage;

import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.config.Subscription;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.lineage.DatasetConfigFacet;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageDatasetFacet;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;

/**
 * One dataset, with the name and namespace that Apache's connector gives it. Listeners send lineage to other systems,
 * so it holds no client property but one address. It is no record, since Flink hashes it while a job starts, and a
 * record's methods are slow to link.
 */
public final class SourceLineage implements SourceLineageVertex {
    private final Boundedness boundedness;
    private final LineageDataset dataset;

    private SourceLineage(Boundedness boundedness, LineageDataset dataset) {
        this.boundedness = boundedness;
        this.dataset = dataset;
    }

    /** Describes a source without contacting Kafka. */
    public static SourceLineage of(SourceSettings settings) {
        Facet facet = facet(settings.scan().subscription());
        String firstServer = settings.client()
                .knownServers()
                .orElse("unknown")
                .split(",", 2)[0]
                .strip();
        return new SourceLineage(
                settings.scan().boundedness(),
                new Dataset(facet.value(), "kafka://" + firstServer, Map.of(facet.name(), facet)));
    }

    @Override
    public Boundedness boundedness() {
        return boundedness;
    }

    @Override
    public List<LineageDataset> datasets() {
        return List.of(dataset);
    }

    private static Facet facet(Subscription subscription) {
        if (subscription instanceof Subscription.Matching matching) {
            return new Facet("topic-pattern", matching.pattern().pattern());
        }
        if (subscription instanceof Subscription.Custom custom) {
            return new Facet("subscriber", custom.subscriber().getClass().getName());
        }
        return new Facet("topics", String.join(",", subscription.namedTopics()));
    }

    private record Dataset(String name, String namespace, Map<String, LineageDatasetFacet> facets)
            implements LineageDataset {}

    /** In SQL, Flink renames the dataset after the table, and only this still tells what is read. */
    private record Facet(String key, String value) implements DatasetConfigFacet {
        @Override
        public String name() {
            return "kafkasrc";
        }

        @Override
        public Map<String, String> config() {
            return Map.of(key, value);
        }
    }
}
