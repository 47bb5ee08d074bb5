package io.kafkasrc.cli;

import java.util.Objects;
import org.apache.flink.util.SerializedThrowable;

/** Finds the sentence worth reading in a chain of exceptions. */
final class Failures {
    private Failures() {}

    /** The innermost message that this project wrote, since Flink wraps it in many; else the root cause. */
    static String explain(Throwable failure) {
        if (failure instanceof CommandException) {
            return message(failure);
        }
        Throwable ours = null;
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            root = cause;
            if (isOurs(cause)) {
                ours = cause;
            }
        }
        return ours == null ? root.toString() : message(ours);
    }

    private static boolean isOurs(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        return frames.length > 0 && frames[0].getClassName().startsWith("io.kafkasrc.");
    }

    private static String message(Throwable failure) {
        String message = Objects.toString(failure.getMessage(), failure.toString());
        return failure instanceof SerializedThrowable remote
                ? message.replace(remote.getOriginalErrorClassName() + ": ", "")
                : message;
    }
}
