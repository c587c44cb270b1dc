/** Runs a command in place of the application when that is what its arguments ask for. */
@NullMarked
package dev.dataflow.launch;

import org.jspecify.annotations.NullMarked;
