/** The readers and writers that come with the builder, and the life cycle of parts. */
@NullMarked
package dev.dataflow.internal.parts;

import org.jspecify.annotations.NullMarked;
