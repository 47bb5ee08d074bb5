/** Runs trials of both connectors in turn, and reports the ratios. */
@NullMarked
package io.kafkasrc.benchmark;

import org.jspecify.annotations.NullMarked;
