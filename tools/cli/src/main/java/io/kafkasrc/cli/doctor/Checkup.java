package io.kafkasrc.cli.doctor;

import io.kafkasrc.cli.Report;
import io.kafkasrc.cli.Table;
import java.io.PrintWriter;
import java.util.List;

/** The steps that were checked, in order. */
record Checkup(List<Check> checks) implements Report {

    enum Result {
        OK,
        FAILED,
        SKIPPED
    }

    /** One step. For a failure, the message says what to change. */
    record Check(String step, Result result, String message) {}

    void add(String step, Result result, String message) {
        checks.add(new Check(step, result, message));
    }

    @Override
    public boolean foundProblem() {
        return checks.stream().anyMatch(check -> check.result == Result.FAILED);
    }

    @Override
    public void print(PrintWriter out) {
        Table table = new Table("STEP", "RESULT", "FINDING");
        checks.forEach(check -> table.add(check.step, check.result, check.message.replaceAll("\\R", " ")));
        table.print(out);
    }
}
