/** Internal. What the text formats have in common: numbers, times and base64. */
@NullMarked
package io.kafkasrc.format.text;

import org.jspecify.annotations.NullMarked;
