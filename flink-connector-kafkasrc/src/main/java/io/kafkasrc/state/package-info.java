/** Internal. What the enumerator and the readers keep in checkpoints and say to each other. */
@NullMarked
package io.kafkasrc.state;

import org.jspecify.annotations.NullMarked;
