/**
 * Internal. The task thread: takes fetched slices, decodes and emits their records, and keeps positions, event time and
 * commits.
 */
@NullMarked
package io.kafkasrc.reader;

import org.jspecify.annotations.NullMarked;
