/** Turns an application's pushes into queued changes, in step with its transaction; not for applications. */
@NullMarked
package dev.dataflow.shipper.push;

import org.jspecify.annotations.NullMarked;
