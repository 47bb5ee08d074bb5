/** Internal. The reader's I/O thread: finds leaders, decides what to fetch next, and keeps within the byte budget. */
@NullMarked
package io.kafkasrc.fetch;

import org.jspecify.annotations.NullMarked;
