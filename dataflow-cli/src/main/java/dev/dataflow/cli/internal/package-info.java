/** The built-in commands, and the code that parses a command line and runs its command. */
@NullMarked
package dev.dataflow.cli.internal;

import org.jspecify.annotations.NullMarked;
