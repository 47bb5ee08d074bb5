package io.kafkasrc.e2e;

import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/** Counts the values of each key in keyed state, and passes them on. */
public final class KeyedCount extends RichMapFunction<String, String> {
    private static final long serialVersionUID = 1L;

    /** Is told of each value, with the count of its key that includes it. */
    public interface Listener extends Serializable {
        void counted(String value, int count);
    }

    private final Listener listener;

    public KeyedCount(Listener listener) {
        this.listener = listener;
    }

    @Override
    public String map(String value) throws IOException {
        ValueState<Integer> count = getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.INT));
        count.update(count.value() == null ? 1 : count.value() + 1);
        listener.counted(value, count.value());
        return value;
    }
}
