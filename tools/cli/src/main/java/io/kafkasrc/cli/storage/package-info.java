/** Reads and writes Flink's savepoints, on any of its file systems, knowing nothing of Kafka. */
@NullMarked
package io.kafkasrc.cli.storage;

import org.jspecify.annotations.NullMarked;
