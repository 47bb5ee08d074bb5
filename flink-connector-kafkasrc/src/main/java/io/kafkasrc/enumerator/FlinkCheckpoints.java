package io.kafkasrc.enumerator;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Optional;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.source.coordinator.SourceCoordinatorContext;

/** Reaches the job's checkpoint coordinator, to which Flink gives a source no public way. */
final class FlinkCheckpoints {
    private FlinkCheckpoints() {}

    /** Whether the job takes periodic checkpoints; true if that cannot be found out. */
    static boolean areOn(SplitEnumeratorContext<?> context) {
        try {
            return coordinator(context).isPresent();
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }

    /** The coordinator, if the job takes periodic checkpoints. */
    static Optional<CheckpointCoordinator> coordinator(SplitEnumeratorContext<?> context)
            throws ReflectiveOperationException {
        Object real = context;
        while (!(real instanceof SourceCoordinatorContext)) {
            // HybridSource wraps the context.
            Field wrapped = real.getClass().getDeclaredField("realContext");
            wrapped.setAccessible(true);
            real = wrapped.get(real);
        }
        Method getter = SourceCoordinatorContext.class.getDeclaredMethod("getCoordinatorContext");
        getter.setAccessible(true);
        return Optional.ofNullable(((OperatorCoordinator.Context) getter.invoke(real)).getCheckpointCoordinator())
                .filter(CheckpointCoordinator::isPeriodicCheckpointingConfigured);
    }
}
