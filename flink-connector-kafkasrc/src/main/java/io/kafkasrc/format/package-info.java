/** Internal. Turns the bytes of a key or value into rows, exactly as the installed Flink format would, only faster. */
@NullMarked
package io.kafkasrc.format;

import org.jspecify.annotations.NullMarked;
