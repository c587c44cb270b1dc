/** Compiles pipelines written in YAML into dataflow types. */
@NullMarked
package dev.dataflow.pipeline.internal;

import org.jspecify.annotations.NullMarked;
