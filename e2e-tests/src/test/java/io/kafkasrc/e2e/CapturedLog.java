package io.kafkasrc.e2e;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/** Collects what this JVM logs until closed: INFO and above from the connector, WARN and above from the rest. */
public final class CapturedLog extends AbstractAppender implements AutoCloseable {
    private final ConcurrentLinkedQueue<String> lines = new ConcurrentLinkedQueue<>();
    private final List<Class<?>> witnesses;

    /** Also collects the debug lines of {@code witnesses}. */
    public CapturedLog(Class<?>... witnesses) {
        super(TestKafka.uniqueName("captured"), null, null, true, Property.EMPTY_ARRAY);
        start();
        root().addAppender(this, null, null);
        this.witnesses = List.of(witnesses);
        setWitnessesTo(Level.DEBUG);
    }

    /** Each event as its level, a space and its message, then any stack trace. */
    public List<String> lines() {
        return List.copyOf(lines);
    }

    public List<String> linesContaining(String text) {
        return lines.stream().filter(line -> line.contains(text)).toList();
    }

    @Override
    public void append(LogEvent event) {
        StringWriter line = new StringWriter();
        line.append(event.getLevel() + " " + event.getMessage().getFormattedMessage());
        if (event.getThrown() != null) {
            event.getThrown().printStackTrace(new PrintWriter(line.append('\n')));
        }
        lines.add(line.toString());
    }

    @Override
    public void close() {
        setWitnessesTo(Level.WARN);
        root().removeAppender(getName());
        stop();
    }

    private void setWitnessesTo(Level level) {
        witnesses.forEach(witness -> Configurator.setLevel(witness.getName(), level));
    }

    private static LoggerConfig root() {
        return LoggerContext.getContext(false).getConfiguration().getRootLogger();
    }
}
