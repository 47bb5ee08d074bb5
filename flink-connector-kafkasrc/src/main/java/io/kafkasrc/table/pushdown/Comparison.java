package io.kafkasrc.table.pushdown;

import java.util.Arrays;
import java.util.Optional;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;

/** SQL's comparison operators. */
enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST;

    static Optional<Comparison> of(FunctionDefinition function) {
        return Arrays.stream(values())
                .filter(comparison -> comparison.function().equals(function))
                .findFirst();
    }

    BuiltInFunctionDefinition function() {
        return switch (this) {
            case EQUAL -> BuiltInFunctionDefinitions.EQUALS;
            case NOT_EQUAL -> BuiltInFunctionDefinitions.NOT_EQUALS;
            case LESS -> BuiltInFunctionDefinitions.LESS_THAN;
            case AT_MOST -> BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL;
            case GREATER -> BuiltInFunctionDefinitions.GREATER_THAN;
            case AT_LEAST -> BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL;
        };
    }

    /** The same comparison with its sides exchanged. */
    Comparison mirrored() {
        return switch (this) {
            case EQUAL, NOT_EQUAL -> this;
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
        };
    }

    boolean limitsFromBelow() {
        return this == EQUAL || this == GREATER || this == AT_LEAST;
    }

    boolean limitsFromAbove() {
        return mirrored().limitsFromBelow();
    }
}
