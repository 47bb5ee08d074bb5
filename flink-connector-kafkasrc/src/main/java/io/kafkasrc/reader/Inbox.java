package io.kafkasrc.reader;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.core.io.InputStatus;

/** Carries work from other threads to the task thread, and tells Flink when polling is worthwhile. */
final class Inbox {
    private final Queue<Runnable> work = new ConcurrentLinkedQueue<>();
    private volatile CompletableFuture<Void> available = CompletableFuture.completedFuture(null);

    /** Any thread: runs {@code action} at the next poll. */
    void post(Runnable action) {
        work.add(action);
        wake();
    }

    /** Any thread: has Flink poll again. */
    @SuppressWarnings("NullAway") // The only value of Void.
    void wake() {
        available.complete(null);
    }

    void runPosted() {
        for (Runnable action = work.poll(); action != null; action = work.poll()) {
            action.run();
        }
    }

    CompletableFuture<Void> available() {
        return available;
    }

    /** What to tell Flink after a poll that found nothing. One more poll follows each wake-up, so none can be missed. */
    InputStatus nothingFound() {
        if (available.isDone()) {
            available = new CompletableFuture<>();
            return InputStatus.MORE_AVAILABLE;
        }
        return InputStatus.NOTHING_AVAILABLE;
    }
}
