/** Runs a dataflow: opens its parts, and takes each item from the reader through the steps. */
@NullMarked
package dev.dataflow.internal.engine;

import org.jspecify.annotations.NullMarked;
