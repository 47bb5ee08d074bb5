package io.kafkasrc.cli;

import java.io.PrintWriter;

/** What a command found or did. As a record, it is also the command's JSON. */
public interface Report {

    /** Prints the form for people. */
    void print(PrintWriter out);

    /** Whether the command ran to its end, and found something that would stop a job. */
    default boolean foundProblem() {
        return false;
    }
}
