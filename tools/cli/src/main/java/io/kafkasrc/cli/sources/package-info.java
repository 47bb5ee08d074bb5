/** Finds the Kafka sources in a savepoint, whichever connector wrote them, and writes them back. */
@NullMarked
package io.kafkasrc.cli.sources;

import org.jspecify.annotations.NullMarked;
