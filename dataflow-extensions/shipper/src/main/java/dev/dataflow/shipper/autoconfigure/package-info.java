/** Wires the shipper, and reads its properties. */
@NullMarked
package dev.dataflow.shipper.autoconfigure;

import org.jspecify.annotations.NullMarked;
