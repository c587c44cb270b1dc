/** Wires YAML pipelines into a Spring Boot application. */
@NullMarked
package dev.dataflow.pipeline.autoconfigure;

import org.jspecify.annotations.NullMarked;
