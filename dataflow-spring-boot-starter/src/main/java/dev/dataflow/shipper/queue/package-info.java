/** Keeps the shipper's changes in the database or in Redis; not for applications. */
@NullMarked
package dev.dataflow.shipper.queue;

import org.jspecify.annotations.NullMarked;
