/** The types that users pass to {@link io.kafkasrc.KafkaSourceBuilder}: positions, decoders and policies. */
@NullMarked
package io.kafkasrc.api;

import org.jspecify.annotations.NullMarked;
