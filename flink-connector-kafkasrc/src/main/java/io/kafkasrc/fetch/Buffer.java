package io.kafkasrc.fetch;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** An array that several slices can share. It goes back to its pool when the last user lets go. */
final class Buffer {
    final byte[] array;

    /** What its pool counts for it beside the array. Guarded by that pool. */
    long overhead;

    private final AtomicInteger users = new AtomicInteger(1);
    private final Consumer<Buffer> onUnused;

    /** A buffer with one user, the caller. */
    Buffer(byte[] array, Consumer<Buffer> onUnused) {
        this.array = array;
        this.onUnused = onUnused;
    }

    Buffer share() {
        users.incrementAndGet();
        return this;
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            onUnused.accept(this);
        }
    }
}
