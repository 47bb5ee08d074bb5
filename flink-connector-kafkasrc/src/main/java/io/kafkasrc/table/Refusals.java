package io.kafkasrc.table;

import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.factories.DynamicTableFactory;

/**
 * Keeps a table's options out of the error that refuses it.
 *
 * <p>When a factory throws, Flink prints every option and masks only the names on its own list. That list lacks, for
 * instance, {@code ssl.keystore.key}, a registry's {@code basic.auth.user.info} and any mistyped name. So our factories
 * do not throw. They return a source or sink that throws as soon as the planner asks it anything, which it does next.
 */
final class Refusals {
    private Refusals() {}

    static DynamicTableSource source(DynamicTableFactory.Context context, Supplier<DynamicTableSource> factory) {
        try {
            return factory.get();
        } catch (RuntimeException | LinkageError e) {
            return (DynamicTableSource) throwing(
                    refusal("read", context, e),
                    ScanTableSource.class,
                    SupportsReadingMetadata.class,
                    SupportsWatermarkPushDown.class,
                    SupportsProjectionPushDown.class,
                    SupportsFilterPushDown.class,
                    SupportsLimitPushDown.class);
        }
    }

    static DynamicTableSink sink(DynamicTableFactory.Context context, Supplier<DynamicTableSink> factory) {
        try {
            return factory.get();
        } catch (RuntimeException | LinkageError e) {
            return (DynamicTableSink)
                    throwing(refusal("write to", context, e), DynamicTableSink.class, SupportsWritingMetadata.class);
        }
    }

    private static ValidationException refusal(String verb, DynamicTableFactory.Context context, Throwable cause) {
        boolean explained = cause instanceof ValidationException || cause instanceof IllegalArgumentException;
        return new ValidationException(
                "Cannot " + verb + " table '" + context.getObjectIdentifier().asSummaryString() + "'. "
                        + (explained ? cause.getMessage() : cause.toString()),
                cause);
    }

    private static Object throwing(ValidationException refusal, Class<?>... interfaces) {
        return Proxy.newProxyInstance(Refusals.class.getClassLoader(), interfaces, (proxy, method, arguments) -> {
            throw refusal;
        });
    }
}
