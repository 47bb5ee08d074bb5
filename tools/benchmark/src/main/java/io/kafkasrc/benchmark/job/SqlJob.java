package io.kafkasrc.benchmark.job;

import io.kafkasrc.benchmark.data.Dataset;
import io.kafkasrc.benchmark.data.Shape;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A SQL query over the table {@code t}.
 *
 * @param shape the table's physical columns
 * @param format the value format
 * @param query makes the query's text
 * @param metadata whether the table has the metadata columns {@code part}, {@code pos} and {@code written_at}
 * @param ourOptions table options that only our connector gets
 * @param key the primary key, which makes this an upsert table
 */
public record SqlJob(
        Shape shape,
        String format,
        Function<Dataset, String> query,
        boolean metadata,
        Map<String, String> ourOptions,
        @Nullable String key)
        implements Job {

    /** Selects all columns. */
    public static SqlJob of(Shape shape, String format) {
        return new SqlJob(shape, format, dataset -> "SELECT * FROM t", false, Map.of(), null);
    }

    /** Selects some columns, with push-down on. */
    public SqlJob select(String columns) {
        return new SqlJob(
                shape,
                format,
                dataset -> "SELECT " + columns + " FROM t",
                metadata,
                Map.of("scan.push-down", "on"),
                key);
    }

    /** Filters, with the metadata columns at hand. */
    public SqlJob where(Function<Dataset, String> condition) {
        return new SqlJob(
                shape,
                format,
                dataset -> query.apply(dataset) + " WHERE " + condition.apply(dataset),
                true,
                ourOptions,
                key);
    }

    /** Reads as for a format that has no fast decoder. */
    public SqlJob withStockFormat() {
        return new SqlJob(shape, format, query, metadata, Map.of("scan.fast-decoders", "false"), key);
    }

    public SqlJob withMetadata() {
        return new SqlJob(shape, format, query, true, ourOptions, key);
    }

    public SqlJob upsertBy(String column) {
        return new SqlJob(shape, format, query, metadata, ourOptions, column);
    }

    @Override
    public void addTo(StreamExecutionEnvironment env, Read read) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.getConfig().set("table.local-time-zone", "UTC");
        tables.createTemporaryTable("t", table(read));
        TableDescriptor.Builder probe = TableDescriptor.forConnector(ProbeTableFactory.IDENTIFIER);
        if (key != null) {
            probe.schema(schema());
        }
        StreamStatementSet statements = tables.createStatementSet();
        statements.addInsert(probe.build(), tables.sqlQuery(query.apply(read.dataset())));
        statements.attachAsDataStream();
    }

    private TableDescriptor table(Read read) {
        String connector = (key == null ? "" : "upsert-") + (read.isOurs() ? "kafkasrc" : "kafka");
        TableDescriptor.Builder table = TableDescriptor.forConnector(connector)
                .schema(schema())
                .option("topic", String.join(";", read.dataset().topics()))
                .option("value.format", format);
        read.properties().forEach((name, value) -> table.option("properties." + name, value));
        if (key == null) {
            table.option("scan.startup.mode", "earliest-offset");
        } else {
            table.option("key.format", format);
        }
        if (read.extent() == Read.Extent.BOUNDED) {
            table.option("scan.bounded.mode", "latest-offset");
        }
        if (read.dataset().payload().registrySchema() != null) {
            table.option("value." + format + ".url", read.registryUrl());
        }
        if (read.isOurs()) {
            ourOptions.forEach(table::option);
        }
        return table.build();
    }

    private Schema schema() {
        Schema.Builder schema = Schema.newBuilder();
        for (Shape.Column column : shape.columns()) {
            schema.column(
                    column.name(), column.name().equals(key) ? column.type().notNull() : column.type());
        }
        if (metadata) {
            schema.columnByMetadata("part", "INT NOT NULL", "partition", true)
                    .columnByMetadata("pos", "BIGINT NOT NULL", "offset", true)
                    .columnByMetadata("written_at", "TIMESTAMP_LTZ(3) NOT NULL", "timestamp", true);
        }
        return key == null ? schema.build() : schema.primaryKey(key).build();
    }
}
