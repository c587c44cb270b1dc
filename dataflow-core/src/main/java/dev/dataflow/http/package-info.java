/** Reads from, calls and writes to HTTP APIs that speak JSON. */
@NullMarked
package dev.dataflow.http;

import org.jspecify.annotations.NullMarked;
