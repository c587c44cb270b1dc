/** Keeps the shipper's changes in the database or in Redis. */
@NullMarked
package dev.dataflow.shipper.internal.queue;

import org.jspecify.annotations.NullMarked;
