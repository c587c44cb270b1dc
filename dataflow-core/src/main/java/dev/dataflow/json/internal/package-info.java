/** Parses and encodes JSON records within the limits for one record. */
@NullMarked
package dev.dataflow.json.internal;

import org.jspecify.annotations.NullMarked;
