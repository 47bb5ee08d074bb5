/** Internal. Bridges Kafka's deserializers to Flink's class loading and type system. */
@NullMarked
package io.kafkasrc.serde;

import org.jspecify.annotations.NullMarked;
