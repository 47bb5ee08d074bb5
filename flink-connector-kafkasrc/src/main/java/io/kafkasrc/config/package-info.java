/** Internal. The source's settings as immutable, validated values that keep secrets out of their text. */
@NullMarked
package io.kafkasrc.config;

import org.jspecify.annotations.NullMarked;
