/** Claims jobs and runs them under a lease, and does the background duties that keep the queue moving. */
@NullMarked
package dev.dataflow.runtime.internal.worker;

import org.jspecify.annotations.NullMarked;
