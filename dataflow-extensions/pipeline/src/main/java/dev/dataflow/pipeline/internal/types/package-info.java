/** The built-in types, and the options that they share with the handlers of pipelines. */
@NullMarked
package dev.dataflow.pipeline.internal.types;

import org.jspecify.annotations.NullMarked;
