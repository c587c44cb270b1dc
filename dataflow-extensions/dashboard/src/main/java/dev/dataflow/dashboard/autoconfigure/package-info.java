/** Wires the dashboard into a Spring Boot application. */
@NullMarked
package dev.dataflow.dashboard.autoconfigure;

import org.jspecify.annotations.NullMarked;
