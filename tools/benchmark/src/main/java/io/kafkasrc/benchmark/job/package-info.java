/** The Flink jobs under test, each built the same way on either connector. */
@NullMarked
package io.kafkasrc.benchmark.job;

import org.jspecify.annotations.NullMarked;
