/** The command line: its entry point, and what its subcommands share. */
@NullMarked
package io.kafkasrc.cli;

import org.jspecify.annotations.NullMarked;
