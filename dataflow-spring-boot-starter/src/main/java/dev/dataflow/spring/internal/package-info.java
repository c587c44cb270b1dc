/** Runs Spring's transactions on a batch's connection. */
@NullMarked
package dev.dataflow.spring.internal;

import org.jspecify.annotations.NullMarked;
