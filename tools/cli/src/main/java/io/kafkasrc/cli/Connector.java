package io.kafkasrc.cli;

import java.util.Locale;

/** The connectors that savepoints and plans can be converted for. */
public enum Connector {
    KAFKASRC,
    APACHE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
