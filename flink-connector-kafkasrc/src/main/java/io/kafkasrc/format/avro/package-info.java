/** Internal. The fast decoder for the {@code avro} and {@code avro-confluent} formats. */
@NullMarked
package io.kafkasrc.format.avro;

import org.jspecify.annotations.NullMarked;
