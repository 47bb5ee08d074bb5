package io.kafkasrc.table.pushdown;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;

import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.TypeLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * The filters that go back to Flink. It translates, regroups and simplifies them anew, which a scan without push-down
 * is spared, so whatever it would get wrong on that way is put in other words first.
 */
public final class RemainingFilters {
    private RemainingFilters() {}

    /** Filters that mean the same as the given ones. */
    public static List<ResolvedExpression> of(List<ResolvedExpression> expressions) {
        return expressions.stream().map(RemainingFilters::reword).toList();
    }

    private static ResolvedExpression reword(ResolvedExpression expression) {
        if (!(expression instanceof CallExpression call)) {
            return expression;
        }
        if (call.getFunctionDefinition().equals(BuiltInFunctionDefinitions.PROCTIME)) {
            // Flink cannot translate this one back.
            return CallExpression.permanent(
                    BuiltInFunctionDefinitions.CURRENT_ROW_TIMESTAMP,
                    List.of(),
                    DataTypes.TIMESTAMP_LTZ(3).notNull());
        }
        List<ResolvedExpression> operands = of(call.getResolvedChildren());
        if (Comparison.of(call.getFunctionDefinition()).isPresent()) {
            operands = toOneType(operands.get(0), operands.get(1));
        }
        return call.replaceArgs(operands, call.getOutputDataType());
    }

    /**
     * Spells out the cast that Flink makes at run time between a {@code TIMESTAMP} and a {@code TIMESTAMP_LTZ}. Without
     * it, literals of the two types are compared with each other as if the session were in UTC.
     */
    private static List<ResolvedExpression> toOneType(ResolvedExpression left, ResolvedExpression right) {
        LogicalType leftType = left.getOutputDataType().getLogicalType();
        LogicalType rightType = right.getOutputDataType().getLogicalType();
        if (!leftType.is(LogicalTypeFamily.TIMESTAMP)
                || !rightType.is(LogicalTypeFamily.TIMESTAMP)
                || leftType.is(rightType.getTypeRoot())) {
            return List.of(left, right);
        }
        return getPrecision(leftType) > getPrecision(rightType)
                ? List.of(left, cast(right, left.getOutputDataType()))
                : List.of(cast(left, right.getOutputDataType()), right);
    }

    private static ResolvedExpression cast(ResolvedExpression operand, DataType like) {
        DataType type = operand.getOutputDataType().getLogicalType().isNullable() ? like.nullable() : like.notNull();
        return CallExpression.permanent(
                BuiltInFunctionDefinitions.CAST, List.of(operand, new TypeLiteralExpression(type)), type);
    }
}
