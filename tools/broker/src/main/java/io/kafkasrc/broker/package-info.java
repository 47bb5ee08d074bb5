/** A real Kafka cluster in child JVMs on loopback, for the demo, the benchmark and the tests. */
@NullMarked
package io.kafkasrc.broker;

import org.jspecify.annotations.NullMarked;
