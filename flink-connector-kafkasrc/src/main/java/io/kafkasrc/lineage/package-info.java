/** Internal. Describes a source to Flink's lineage listeners. */
@NullMarked
package io.kafkasrc.lineage;

import org.jspecify.annotations.NullMarked;
