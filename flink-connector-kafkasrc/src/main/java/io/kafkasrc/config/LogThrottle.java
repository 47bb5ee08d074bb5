package io.kafkasrc.config;

import java.util.HashMap;
import java.util.Map;

/** Lets a repeating message through once per interval, so that an outage does not flood the log. */
public final class LogThrottle {
    private static final long INTERVAL_MILLIS = 60_000;

    private final Map<Object, Long> lastLogged = new HashMap<>();

    /** Whether the message about {@code subject} is due at {@code nowMillis}. Subjects must come from a small set. */
    public synchronized boolean due(Object subject, long nowMillis) {
        Long last = lastLogged.get(subject);
        if (last != null && nowMillis - last < INTERVAL_MILLIS) {
            return false;
        }
        lastLogged.put(subject, nowMillis);
        return true;
    }
}
