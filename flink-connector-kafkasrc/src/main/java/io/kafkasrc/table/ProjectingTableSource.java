package io.kafkasrc.table;

import io.kafkasrc.table.rows.Selection;
import java.util.Arrays;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.types.DataType;

/** A scan that decodes only the columns that the query uses. */
class ProjectingTableSource extends KafkaTableSource implements SupportsProjectionPushDown {

    ProjectingTableSource(KafkaTable table) {
        super(table);
    }

    @Override
    public boolean supportsMetadataProjection() {
        return true;
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] paths, DataType producedType) {
        selection = new Selection(Arrays.stream(paths).map(path -> path[0]).toList(), selection.metadata());
    }
}
