/** Internal. Pure functions that decide what to read and which reader reads it. */
@NullMarked
package io.kafkasrc.plan;

import org.jspecify.annotations.NullMarked;
