/** Internal. Works out from a query's predicates which partitions and offsets it can do without. */
@NullMarked
package io.kafkasrc.table.pushdown;

import org.jspecify.annotations.NullMarked;
