/** The interface by which a connector appears as a handler in YAML pipelines. */
@NullMarked
package dev.dataflow.handler;

import org.jspecify.annotations.NullMarked;
