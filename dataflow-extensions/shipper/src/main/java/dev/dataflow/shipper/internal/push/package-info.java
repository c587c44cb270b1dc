/** Turns an application's pushes into queued changes, in step with its transaction. */
@NullMarked
package dev.dataflow.shipper.internal.push;

import org.jspecify.annotations.NullMarked;
