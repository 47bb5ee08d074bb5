/** Converts Flink's compiled SQL plans between Apache's connector and kafkasrc. */
@NullMarked
package io.kafkasrc.cli.plan;

import org.jspecify.annotations.NullMarked;
