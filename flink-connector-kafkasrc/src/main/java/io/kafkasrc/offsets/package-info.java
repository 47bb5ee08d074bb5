/** Internal. The built-in start and stop positions, as values that the enumerator can inspect. */
@NullMarked
package io.kafkasrc.offsets;

import org.jspecify.annotations.NullMarked;
