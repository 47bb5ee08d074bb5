/** Internal. The fast decoder for the {@code raw} format. */
@NullMarked
package io.kafkasrc.format.raw;

import org.jspecify.annotations.NullMarked;
