package io.kafkasrc.format.binary;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs the steps for the fields of a row as code made for that row's schema.
 *
 * <p>A loop over steps makes a virtual call for each and loads its settings, each time. Here
 * every eight steps get their own copy of the class {@link EightSteps}, which holds them as constants. The JIT compiler
 * then inlines them and folds names, types and offsets into straight code, with no source text to generate. With more
 * steps in a class it would run out of its inlining budget.
 *
 * @param <C> what the steps read from or write to
 * @param <E> how they fail
 */
public final class Steps<C, E extends Exception> {
    /** The code for more steps than this would be slow to compile, and too large for the processor's caches. */
    public static final int MOST_SPECIALIZED = 64;

    private static final byte[] TEMPLATE = readTemplate();

    private final Group<C, E>[] groups;

    /** A class, since a call through an interface that has many implementations costs twice as much. */
    abstract static class Group<C, E extends Exception> {
        abstract void run(C context, Cells cells, int base) throws E;
    }

    /** Steps that run in the given order. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    public Steps(List<? extends Step<C, E>> steps) {
        if (steps.size() > MOST_SPECIALIZED) {
            groups = new Group[] {loop(steps.toArray(new Step[0]))};
            return;
        }
        List<Step<C, E>> padded = new ArrayList<>(steps);
        while (padded.size() % EightSteps.COUNT != 0) {
            padded.add((context, cells, base) -> {});
        }
        groups = new Group[padded.size() / EightSteps.COUNT];
        Arrays.setAll(groups, i ->
                (Group<C, E>) copyTemplate(padded.subList(i * EightSteps.COUNT, (i + 1) * EightSteps.COUNT)));
    }

    /** Runs every step. */
    public void run(C context, Cells cells, int base) throws E {
        for (Group<C, E> group : groups) {
            group.run(context, cells, base);
        }
    }

    private static <C, E extends Exception> Group<C, E> loop(Step<C, E>[] steps) {
        return new Group<>() {
            @Override
            void run(C context, Cells cells, int base) throws E {
                for (Step<C, E> step : steps) {
                    step.run(context, cells, base);
                }
            }
        };
    }

    /** The copy is a hidden class, and is unloaded with its one instance. */
    private static Object copyTemplate(List<?> steps) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(TEMPLATE, List.copyOf(steps), true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] readTemplate() {
        try (InputStream template = Steps.class.getResourceAsStream(EightSteps.class.getSimpleName() + ".class")) {
            return requireNonNull(template).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
