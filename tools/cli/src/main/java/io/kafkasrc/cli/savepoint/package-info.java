/** The commands that inspect a savepoint or write a changed copy of it. */
@NullMarked
package io.kafkasrc.cli.savepoint;

import org.jspecify.annotations.NullMarked;
