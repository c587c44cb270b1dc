/** Decides when a queue ships, and takes its changes to the subscriber in order; not for applications. */
@NullMarked
package dev.dataflow.shipper.delivery;

import org.jspecify.annotations.NullMarked;
