/** Internal. Reads the state bytes and the negative offsets of Apache's Kafka connector. */
@NullMarked
package io.kafkasrc.state.apache;

import org.jspecify.annotations.NullMarked;
