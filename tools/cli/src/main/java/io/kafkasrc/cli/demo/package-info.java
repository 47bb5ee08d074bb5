/** The demo, which alone among the subcommands needs a table planner and a broker. */
@NullMarked
package io.kafkasrc.cli.demo;

import org.jspecify.annotations.NullMarked;
