/** Internal. The SQL connectors: their factories, and the table sources that the planner works on. */
@NullMarked
package io.kafkasrc.table;

import org.jspecify.annotations.NullMarked;
