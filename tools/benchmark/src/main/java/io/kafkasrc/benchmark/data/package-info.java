/** Seeded test data, written as Kafka's log files. */
@NullMarked
package io.kafkasrc.benchmark.data;

import org.jspecify.annotations.NullMarked;
