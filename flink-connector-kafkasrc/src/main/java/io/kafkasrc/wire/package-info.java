/**
 * Internal. The only package that touches kafka-clients' non-public classes, and the one that absorbs their changes
 * between versions.
 */
@NullMarked
package io.kafkasrc.wire;

import org.jspecify.annotations.NullMarked;
