/** Internal. Asks a Kafka cluster about its topics and offsets. */
@NullMarked
package io.kafkasrc.cluster;

import org.jspecify.annotations.NullMarked;
