package io.kafkasrc.benchmark.job;

import io.kafkasrc.benchmark.data.Shapes;

/** A row of {@link Shapes#CAMEL_CASE_EVENTS}, as a DataStream program declares it. */
public record Event(
        String eventId,
        long userId,
        String sessionId,
        String eventType,
        String url,
        String title,
        String campaign,
        String country,
        String device,
        String eventTime,
        int durationMs,
        int status,
        long bytesSent,
        double price,
        double score,
        boolean loggedIn) {}
