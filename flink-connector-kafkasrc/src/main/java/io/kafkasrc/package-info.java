/** The entry points: {@link io.kafkasrc.KafkaSource} and {@link io.kafkasrc.KafkaSources}. */
@NullMarked
package io.kafkasrc;

import org.jspecify.annotations.NullMarked;
