/** Works out how a column spells numbers and dates, and converts its values. */
@NullMarked
package dev.dataflow.value.internal;

import org.jspecify.annotations.NullMarked;
