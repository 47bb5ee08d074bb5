package io.kafkasrc.format.binary;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/** The template that {@link Steps} copies. Only the copies are used; each has its steps as its class data. */
final class EightSteps extends Steps.Group<Object, Exception> {
    static final int COUNT = 8;

    private static final Step<Object, ?> FIRST = step(0);
    private static final Step<Object, ?> SECOND = step(1);
    private static final Step<Object, ?> THIRD = step(2);
    private static final Step<Object, ?> FOURTH = step(3);
    private static final Step<Object, ?> FIFTH = step(4);
    private static final Step<Object, ?> SIXTH = step(5);
    private static final Step<Object, ?> SEVENTH = step(6);
    private static final Step<Object, ?> EIGHTH = step(7);

    @Override
    void run(Object context, Cells cells, int base) throws Exception {
        FIRST.run(context, cells, base);
        SECOND.run(context, cells, base);
        THIRD.run(context, cells, base);
        FOURTH.run(context, cells, base);
        FIFTH.run(context, cells, base);
        SIXTH.run(context, cells, base);
        SEVENTH.run(context, cells, base);
        EIGHTH.run(context, cells, base);
    }

    @SuppressWarnings("unchecked")
    private static Step<Object, ?> step(int index) {
        try {
            return MethodHandles.classDataAt(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, Step.class, index);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
