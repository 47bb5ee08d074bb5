/** Internal. Reads a table's options, refuses wrong ones by name, and hands the rest to the builder. */
@NullMarked
package io.kafkasrc.table.options;

import org.jspecify.annotations.NullMarked;
