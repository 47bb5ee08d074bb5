package io.kafkasrc.table;

import static io.kafkasrc.table.options.TableOptions.refusal;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.table.options.OptionNames;
import io.kafkasrc.table.options.Options;
import io.kafkasrc.table.options.Positions;
import io.kafkasrc.table.options.SourceOptions;
import io.kafkasrc.table.options.TableOptions;
import io.kafkasrc.table.pushdown.Predicates;
import io.kafkasrc.table.rows.Layout;
import io.kafkasrc.table.rows.Layouts;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory.Context;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.types.RowKind;

/** One table as it was declared, checked. What a query adds to it is in {@link KafkaTableSource}. */
record KafkaTable(Context context, TableOptions options, Layout layout) {

    /** The values of {@code scan.push-down}. */
    enum PushDown {
        AUTO,
        ON,
        OFF
    }

    static KafkaTable of(KafkaTableFactory factory, Context given) {
        Map<String, String> declared = TableOptions.tidy(given.getCatalogTable().getOptions());
        TableOptions declaredOptions = new TableOptions(Configuration.fromMap(declared));
        checkNames(factory, declared, given.getClassLoader());

        // To share a scan between two projections, Flink makes the source anew as if from a compiled plan, and the
        // catalog's options would then undo the query's hints.
        Map<String, String> overrides =
                pushesDown(declaredOptions) ? Map.of() : TableOptions.tidy(given.getEnrichmentOptions());
        Context context = KafkaTableFactory.withOptions(given, declared, overrides);
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(factory, context);
        TableOptions options = new TableOptions((Configuration) helper.getOptions());
        Layouts layouts = new Layouts(context, helper, options);
        KafkaTable table = new KafkaTable(context, options, factory.isUpsert() ? layouts.upsert() : layouts.plain());
        helper.validateExcept(Options.PROPERTIES_PREFIX, Options.SINK_PREFIX);

        // The catalog can change the mode of a compiled plan, but not remove what went with the old one.
        new Positions(declaredOptions).refuseUnused();
        table.check();
        return table;
    }

    /** A source with as many abilities as are safe. The planner finds them by class. */
    KafkaTableSource newSource(boolean mayProject) {
        if (!pushesDown(options)) {
            return new KafkaTableSource(this);
        }
        if (layout.changelogMode().containsOnly(RowKind.INSERT)) {
            return mayProject ? new PruningTableSource.Projecting(this) : new PruningTableSource(this);
        }
        // A change that is left out would leave an older row standing. And behind a source with a parallelism of its
        // own, Flink shuffles changes by where the primary key was before the projection.
        return mayProject && (parallelism().isEmpty() || isBatch())
                ? new KafkaTableSource.Projecting(this)
                : new KafkaTableSource(this);
    }

    <T> KafkaSourceBuilder<T> newBuilder() {
        return SourceOptions.builder(options, layout.isUpsert());
    }

    /** Whether the scan gives the latest row of each key, and not the changes. */
    boolean givesLatestRows() {
        return layout.isUpsert() && isBatch();
    }

    ChangelogMode changelogMode() {
        return givesLatestRows() ? ChangelogMode.insertOnly() : layout.changelogMode();
    }

    boolean isBounded() {
        return new Positions(options).isBounded();
    }

    ResolvedSchema schema() {
        return context.getCatalogTable().getResolvedSchema();
    }

    Optional<Integer> parallelism() {
        return options.get(Options.PARALLELISM);
    }

    /** Reads predicates in the session's time zone as it is now, which is when the query is planned. */
    Predicates predicates() {
        ConfigOption<String> option = TableConfigOptions.LOCAL_TIME_ZONE;
        String zone = context.getConfiguration().get(option);
        return new Predicates(schema(), zone.equals(option.defaultValue()) ? ZoneId.systemDefault() : ZoneId.of(zone));
    }

    private boolean isBatch() {
        return context.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    }

    private void check() {
        // The builder has the remaining checks, and none of them depends on the decoder.
        this.<String>newBuilder()
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        if (isBatch() && !isBounded()) {
            throw refusal("Batch mode needs an end. Set '%s', say to 'latest-offset'.", Options.BOUNDED_MODE.key());
        }
        if (parallelism().orElse(1) < 1) {
            throw refusal("'%s' must be 1 or more.", Options.PARALLELISM.key());
        }
    }

    private static boolean pushesDown(TableOptions options) {
        return switch (options.choice(Options.PUSH_DOWN, PushDown.class).orElse(PushDown.AUTO)) {
            case AUTO -> new Positions(options).isBounded();
            case ON -> true;
            case OFF -> false;
        };
    }

    private static void checkNames(KafkaTableFactory factory, Map<String, String> declared, ClassLoader loader) {
        OptionNames names = new OptionNames(factory.optionalOptions());
        for (ConfigOption<String> option : List.of(Options.FORMAT, Options.VALUE_FORMAT, Options.KEY_FORMAT)) {
            String identifier = declared.get(option.key());
            if (identifier != null) {
                Factory format = formatFactory(option, identifier, loader);
                String prefix = FactoryUtil.getFormatPrefix(option, identifier);
                names.addFormat(prefix, format.requiredOptions());
                names.addFormat(prefix, format.optionalOptions());
            }
        }
        names.check(declared.keySet());
    }

    private static Factory formatFactory(ConfigOption<String> option, String identifier, ClassLoader loader) {
        try {
            return FactoryUtil.discoverFactory(loader, DeserializationFormatFactory.class, identifier);
        } catch (ValidationException e) {
            throw refusal(
                    "'%s' = '%s' does not name one installed format. %s", option.key(), identifier, e.getMessage());
        }
    }
}
