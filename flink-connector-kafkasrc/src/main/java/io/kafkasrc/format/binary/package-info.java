/** Internal. Builds Flink's binary rows from decoded values: what the fast decoders share. */
@NullMarked
package io.kafkasrc.format.binary;

import org.jspecify.annotations.NullMarked;
