/** Decides when a queue ships, and takes its changes to the subscriber in order. */
@NullMarked
package dev.dataflow.shipper.internal.delivery;

import org.jspecify.annotations.NullMarked;
