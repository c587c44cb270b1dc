/** The handlers that every pipeline can use. */
@NullMarked
package dev.dataflow.pipeline.internal.handlers;

import org.jspecify.annotations.NullMarked;
