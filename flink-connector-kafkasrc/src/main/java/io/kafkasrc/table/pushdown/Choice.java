package io.kafkasrc.table.pushdown;

import java.util.HashSet;
import java.util.Set;

/** Either only some values, or all except some. */
record Choice<T>(boolean except, Set<T> values) {

    static <T> Choice<T> all() {
        return new Choice<>(true, Set.of());
    }

    static <T> Choice<T> only(Set<T> values) {
        return new Choice<>(false, values);
    }

    boolean isAll() {
        return except && values.isEmpty();
    }

    boolean contains(T value) {
        return values.contains(value) != except;
    }

    Choice<T> not() {
        return new Choice<>(!except, values);
    }

    Choice<T> and(Choice<T> other) {
        Set<T> named = new HashSet<>(values);
        named.addAll(other.values);
        boolean bothExcept = except && other.except;
        if (!bothExcept) {
            named.removeIf(value -> !contains(value) || !other.contains(value));
        }
        return new Choice<>(bothExcept, named);
    }

    Choice<T> or(Choice<T> other) {
        return not().and(other.not()).not();
    }
}
