package io.kafkasrc.format.avro;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.format.binary.Unsure;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object of Avro's, or of Flink's Avro formats, used by the names of its members. Flink's SQL jars move Avro to
 * another package, so no class of it can be named here. A member that is not there is {@link Unsure}.
 */
final class Mirror {
    private final @Nullable Object target;

    Mirror(@Nullable Object target) {
        this.target = target;
    }

    @Nullable
    Object target() {
        return target;
    }

    <T> T as(Class<T> type) {
        if (!type.isInstance(target)) {
            throw unknown(type.getSimpleName());
        }
        return type.cast(requireNonNull(target));
    }

    /** The items of a list or of an array. */
    List<Mirror> items() {
        List<?> items = target instanceof Object[] array ? Arrays.asList(array) : as(List.class);
        return items.stream().map(Mirror::new).toList();
    }

    Mirror field(String name) {
        for (Class<?> type : hierarchy()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    try {
                        return new Mirror(field.get(target));
                    } catch (IllegalAccessException e) {
                        throw unknown(name);
                    }
                }
            }
        }
        throw unknown(name);
    }

    /** Calls a method, a static one if this mirrors a class. What it throws is the cause of a {@link CallFailed}. */
    Mirror call(String name, @Nullable Object... arguments) {
        for (Class<?> type : hierarchy()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name)
                        && fits(method.getParameterTypes(), arguments)
                        && method.trySetAccessible()) {
                    return attempt(name, () -> method.invoke(target, arguments));
                }
            }
        }
        throw unknown(name);
    }

    /** Creates an object of the class that this mirrors. */
    Mirror construct(@Nullable Object... arguments) {
        for (Constructor<?> constructor : as(Class.class).getConstructors()) {
            if (fits(constructor.getParameterTypes(), arguments)) {
                return attempt("a constructor", () -> constructor.newInstance(arguments));
            }
        }
        throw unknown("a constructor");
    }

    /** A class, by its name relative to the package of this object's class. */
    Mirror neighbour(String name) {
        Class<?> own = as(Object.class).getClass();
        return attempt(name, () -> Class.forName(own.getPackageName() + "." + name, true, own.getClassLoader()));
    }

    @Override
    public String toString() {
        return String.valueOf(target);
    }

    /** A call that was made, and threw. */
    static final class CallFailed extends Unsure {
        private static final long serialVersionUID = 1L;

        final Throwable thrown;

        CallFailed(String name, Throwable thrown) {
            super("a failure of Avro's " + name + ": " + thrown);
            this.thrown = thrown;
        }
    }

    private interface Reflection {
        @Nullable
        Object run() throws ReflectiveOperationException;
    }

    private static Mirror attempt(String name, Reflection reflection) {
        try {
            return new Mirror(reflection.run());
        } catch (InvocationTargetException e) {
            throw new CallFailed(name, e.getTargetException());
        } catch (ReflectiveOperationException e) {
            throw unknown(name);
        }
    }

    private List<Class<?>> hierarchy() {
        Class<?> first =
                target instanceof Class<?> type ? type : as(Object.class).getClass();
        return Stream.<Class<?>>iterate(first, Objects::nonNull, Class::getSuperclass)
                .toList();
    }

    private static boolean fits(Class<?>[] parameters, @Nullable Object[] arguments) {
        return parameters.length == arguments.length
                && IntStream.range(0, parameters.length)
                        .allMatch(i -> arguments[i] == null || parameters[i].isInstance(arguments[i]));
    }

    private static Unsure unknown(String member) {
        return new Unsure("an Avro format without " + member);
    }
}
