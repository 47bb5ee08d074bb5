/** Checks each step between a cluster's address and its records. */
@NullMarked
package io.kafkasrc.cli.doctor;

import org.jspecify.annotations.NullMarked;
