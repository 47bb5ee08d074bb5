/** Internal. The names of the source's metrics, and their registration with Flink. */
@NullMarked
package io.kafkasrc.metrics;

import org.jspecify.annotations.NullMarked;
