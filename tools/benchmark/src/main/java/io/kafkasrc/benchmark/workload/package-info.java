/** The catalogue: each workload's data, job, experiment and targets. */
@NullMarked
package io.kafkasrc.benchmark.workload;

import org.jspecify.annotations.NullMarked;
