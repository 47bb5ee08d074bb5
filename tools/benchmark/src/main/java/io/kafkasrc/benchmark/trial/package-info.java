/** What is measured inside a trial's JVM, and how. */
@NullMarked
package io.kafkasrc.benchmark.trial;

import org.jspecify.annotations.NullMarked;
