/** Works out a {@code CREATE TABLE} statement from a sample of a topic's records. */
@NullMarked
package io.kafkasrc.cli.ddl;

import org.jspecify.annotations.NullMarked;
