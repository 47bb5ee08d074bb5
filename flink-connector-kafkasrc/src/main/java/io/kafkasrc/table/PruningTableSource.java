package io.kafkasrc.table;

import io.kafkasrc.KafkaSourceBuilder;
import io.kafkasrc.table.pushdown.Bounds;
import io.kafkasrc.table.pushdown.PlannedBounds;
import io.kafkasrc.table.pushdown.RemainingFilters;
import java.util.List;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;

/** A scan of inserts that does not fetch the records that the query's filter or limit would drop. */
class PruningTableSource extends KafkaTableSource implements SupportsFilterPushDown, SupportsLimitPushDown {
    private Bounds bounds = Bounds.ALL;
    /** Zero for none. */
    private long limit;

    PruningTableSource(KafkaTable table) {
        super(table);
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        Bounds found = table.predicates().allOf(filters);
        bounds = table.isBounded() ? found : found.endless();
        // Bounds hold more than the filters let through, so Flink still applies every one.
        return Result.of(PlannedBounds.of(bounds), RemainingFilters.of(filters));
    }

    @Override
    public void applyLimit(long rows) {
        limit = rows;
    }

    @Override
    void narrow(KafkaSourceBuilder<RowData> builder) {
        bounds.toScanFilter().ifPresent(builder::setScanFilter);
        if (limit > 0) {
            builder.setLimit(limit);
        }
    }

    /** Also decodes only the columns that the query uses. */
    static final class Projecting extends PruningTableSource implements SupportsProjectionPushDown {
        Projecting(KafkaTable table) {
            super(table);
        }
    }
}
