package io.kafkasrc.table;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.util.InstantiationUtil;

/** A table of the columns {@code id} and {@code name}, taken through Flink's factory look-up without a planner. */
final class DeclaredTable {
    private static final ObjectIdentifier NAME = ObjectIdentifier.of("c", "d", "t");

    private final Map<String, String> options = new HashMap<>(Map.of(
            "connector", "kafkasrc",
            "topic", "clicks",
            "properties.bootstrap.servers", "localhost:9092",
            "format", "json"));
    private final Map<String, String> catalogOptions = new HashMap<>();
    private final Configuration session = new Configuration();
    private boolean keyed;
    private boolean hinted;

    static DeclaredTable plain() {
        return new DeclaredTable();
    }

    static DeclaredTable upsert() {
        return plain().keyed().with("connector=upsert-kafkasrc|format=|key.format=json|value.format=json");
    }

    /** Sets options that are written as {@code key=value|key=value}. */
    DeclaredTable with(String pairs) {
        for (String pair : pairs.split("\\|")) {
            String[] keyAndValue = pair.split("=", 2);
            options.put(keyAndValue[0], keyAndValue[1]);
        }
        return this;
    }

    /** Sets what the catalog says while a compiled plan is loaded. */
    DeclaredTable inCatalog(String key, String value) {
        catalogOptions.put(key, value);
        return this;
    }

    DeclaredTable keyed() {
        keyed = true;
        return this;
    }

    DeclaredTable hinted() {
        hinted = true;
        return this;
    }

    DeclaredTable inBatchMode() {
        session.setString("execution.runtime-mode", "BATCH");
        return this;
    }

    /** Does what the planner does first. */
    ScanTableSource scan() {
        ScanTableSource scan = (ScanTableSource) FactoryUtil.createDynamicTableSource(
                null, NAME, resolved(), catalogOptions, session, getClass().getClassLoader(), true);
        scan.getChangelogMode();
        return scan;
    }

    void write() {
        FactoryUtil.createDynamicTableSink(
                        null,
                        NAME,
                        resolved(),
                        catalogOptions,
                        session,
                        getClass().getClassLoader(),
                        true)
                .getChangelogMode(ChangelogMode.insertOnly());
    }

    Source<?, ?, ?> source() {
        return ((SourceProvider) scan().getScanRuntimeProvider(ScanRuntimeProviderContext.INSTANCE)).createSource();
    }

    /** All that the table puts into a job: two tables with equal fingerprints behave alike. */
    List<Object> fingerprint() throws IOException {
        SourceProvider provider = (SourceProvider) scan().getScanRuntimeProvider(ScanRuntimeProviderContext.INSTANCE);
        return List.of(
                scan().getClass(),
                provider.getParallelism(),
                ByteBuffer.wrap(InstantiationUtil.serializeObject(provider.createSource())));
    }

    private ResolvedCatalogTable resolved() {
        ResolvedSchema schema = new ResolvedSchema(
                List.of(Column.physical("id", DataTypes.INT().notNull()), Column.physical("name", DataTypes.STRING())),
                List.of(),
                keyed ? UniqueConstraint.primaryKey("key", List.of("id")) : null);
        return new ResolvedCatalogTable(
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .options(hinted ? Collections.unmodifiableMap(options) : options)
                        .build(),
                schema);
    }
}
