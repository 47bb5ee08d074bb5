package io.kafkasrc.table;

import io.kafkasrc.config.SinkProperties;
import io.kafkasrc.table.options.Options;
import io.kafkasrc.table.options.TableOptions;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.FlinkVersion;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** The connector {@code kafkasrc}. It reads by itself, and has Apache's connector do the writing. */
public sealed class KafkaTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory
        permits UpsertTableFactory {

    @Override
    public String factoryIdentifier() {
        return apacheIdentifier() + "src";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return isUpsert() ? Options.UPSERT : Options.ALL;
    }

    @Override
    public Set<ConfigOption<?>> forwardOptions() {
        return Options.FORWARDED;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return Refusals.source(context, () -> KafkaTable.of(this, context).newSource(!couldLoseHints(context)));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return Refusals.sink(
                context,
                () -> apacheFactory(context)
                        .createDynamicTableSink(withOptions(
                                context,
                                forApache(context.getCatalogTable().getOptions(), context),
                                forApache(context.getEnrichmentOptions(), context))));
    }

    boolean isUpsert() {
        return false;
    }

    static Context withOptions(Context context, Map<String, String> options, Map<String, String> catalogOverrides) {
        return new FactoryUtil.DefaultDynamicTableContext(
                context.getObjectIdentifier(),
                context.getCatalogTable().copy(options),
                catalogOverrides,
                context.getConfiguration(),
                context.getClassLoader(),
                context.isTemporary());
    }

    /**
     * Before 2.2, when Flink shares a scan between two projections, it makes the source anew without the query's
     * hints. The only trace that hints leave here is that Flink wraps the options which it merged them into.
     */
    private static boolean couldLoseHints(Context context) {
        return FlinkVersion.byCode("2.2").isEmpty()
                && Collections.unmodifiableMap(new HashMap<>())
                        .getClass()
                        .isInstance(context.getCatalogTable().getOptions());
    }

    private String apacheIdentifier() {
        return isUpsert() ? "upsert-kafka" : "kafka";
    }

    private DynamicTableSinkFactory apacheFactory(Context context) {
        try {
            return FactoryUtil.discoverFactory(
                    context.getClassLoader(), DynamicTableSinkFactory.class, apacheIdentifier());
        } catch (ValidationException e) {
            throw new ValidationException(
                    "Writing is done by Apache's '" + apacheIdentifier() + "' connector. Add exactly one"
                            + " flink-sql-connector-kafka jar, built for your Flink version, to lib/ or to the job.",
                    e);
        }
    }

    private Map<String, String> forApache(Map<String, String> options, Context context) {
        Map<String, String> translated = new HashMap<>(TableOptions.tidy(options));
        TableOptions given = new TableOptions(Configuration.fromMap(translated));
        translated.keySet().removeIf(key -> key.startsWith("scan."));
        Options.FILES.forEach(option -> translated.remove(option.key()));
        SinkProperties.of(given.under(Options.PROPERTIES_PREFIX), given.files(), context.getClassLoader())
                .forEach((key, value) -> translated.put(Options.PROPERTIES_PREFIX + key, value));
        translated.replace(FactoryUtil.CONNECTOR.key(), apacheIdentifier());
        return translated;
    }
}
