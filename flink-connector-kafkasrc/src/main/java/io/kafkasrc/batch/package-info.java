/**
 * Internal. Pure code that turns fetched bytes into record views: CRC, transactions, decompression and the walk over
 * records.
 */
@NullMarked
package io.kafkasrc.batch;

import org.jspecify.annotations.NullMarked;
