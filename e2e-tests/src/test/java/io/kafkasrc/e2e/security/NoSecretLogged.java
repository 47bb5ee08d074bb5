package io.kafkasrc.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.kafkasrc.e2e.CapturedLog;
import java.util.HashMap;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test during which a secret was logged: by us or by Kafka at any level down to DEBUG, or by Flink. */
final class NoSecretLogged implements BeforeEachCallback, AfterEachCallback {
    /** Part of every secret in these tests, the fixture's passwords included. */
    static final String MARK = "-secret";

    private static final Map<String, Level> LEVELS =
            Map.of("io.kafkasrc", Level.DEBUG, "org.apache.kafka", Level.DEBUG, "org.apache.flink", Level.INFO);

    private final Map<String, Level> before = new HashMap<>();
    private CapturedLog log;

    @Override
    public void beforeEach(ExtensionContext context) {
        LEVELS.keySet()
                .forEach(name -> before.put(name, LogManager.getLogger(name).getLevel()));
        Configurator.setLevel(LEVELS);
        log = new CapturedLog();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        log.close();
        Configurator.setLevel(before);
        assertThat(log.linesContaining(MARK)).isEmpty();
    }
}
