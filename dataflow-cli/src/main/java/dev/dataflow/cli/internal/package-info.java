/** Parses a command line, and runs the command. */
@NullMarked
package dev.dataflow.cli.internal;

import org.jspecify.annotations.NullMarked;
