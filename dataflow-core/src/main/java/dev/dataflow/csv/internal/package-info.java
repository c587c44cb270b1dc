/** Parses, splits and encodes delimited text. */
@NullMarked
package dev.dataflow.csv.internal;

import org.jspecify.annotations.NullMarked;
