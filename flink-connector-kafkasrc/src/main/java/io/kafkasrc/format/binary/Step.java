package io.kafkasrc.format.binary;

/**
 * The work for one field of a row. Implement it with a record or a lambda: {@link Steps} relies on the JVM treating
 * their fields as constants.
 *
 * @param <C> what the step reads from or writes to
 * @param <E> how it fails
 */
@FunctionalInterface
public interface Step<C, E extends Exception> {

    /** Does the work; {@code base} is where the row starts, for the steps that write it. */
    void run(C context, Cells cells, int base) throws E;
}
