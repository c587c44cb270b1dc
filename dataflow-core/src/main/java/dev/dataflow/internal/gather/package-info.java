/** Ends a run whose writers gather their rows first: checks the changes, and then holds or applies them. */
@NullMarked
package dev.dataflow.internal.gather;

import org.jspecify.annotations.NullMarked;
