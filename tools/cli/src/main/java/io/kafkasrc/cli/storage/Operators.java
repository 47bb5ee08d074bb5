package io.kafkasrc.cli.storage;

import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;

/** Identities of operators. */
public final class Operators {
    private Operators() {}

    /** The id that Flink gives an operator with this uid. */
    public static OperatorID idOf(String uid) {
        return new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
    }

    /** An operator like {@code operator}, without any state. */
    public static OperatorState emptyCopy(OperatorState operator) {
        return new OperatorState(
                operator.getOperatorName().orElse(null),
                operator.getOperatorUid().orElse(null),
                operator.getOperatorID(),
                operator.getParallelism(),
                operator.getMaxParallelism());
    }
}
