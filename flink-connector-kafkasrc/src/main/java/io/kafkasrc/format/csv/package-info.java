/** Internal. Reads CSV records straight into binary rows. */
@NullMarked
package io.kafkasrc.format.csv;

import org.jspecify.annotations.NullMarked;
