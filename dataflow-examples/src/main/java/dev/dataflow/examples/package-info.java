/** An application with a few dataflow types, to try the commands with and to copy from. */
@NullMarked
package dev.dataflow.examples;

import org.jspecify.annotations.NullMarked;
