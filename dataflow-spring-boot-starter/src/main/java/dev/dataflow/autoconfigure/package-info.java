/** Wires Dataflow into a Spring Boot application, and holds its properties. */
@NullMarked
package dev.dataflow.autoconfigure;

import org.jspecify.annotations.NullMarked;
