/** Internal. Makes a table's rows from the key, value and metadata of records. */
@NullMarked
package io.kafkasrc.table.rows;

import org.jspecify.annotations.NullMarked;
