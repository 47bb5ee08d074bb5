/** Internal. The coordinator of a source: asks the cluster, has the plan made, and tells the readers. */
@NullMarked
package io.kafkasrc.enumerator;

import org.jspecify.annotations.NullMarked;
