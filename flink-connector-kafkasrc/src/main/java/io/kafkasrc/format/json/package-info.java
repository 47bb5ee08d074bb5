/** Internal. Fast decoders for the {@code json} and {@code debezium-json} formats. */
@NullMarked
package io.kafkasrc.format.json;

import org.jspecify.annotations.NullMarked;
