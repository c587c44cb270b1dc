/** Adapts Spring Batch's parts and their execution context. */
@NullMarked
package dev.dataflow.spring.batch.internal;

import org.jspecify.annotations.NullMarked;
