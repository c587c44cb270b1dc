/** The command line: each command parses its arguments, calls the job API and prints. */
@NullMarked
package dev.dataflow.cli;

import org.jspecify.annotations.NullMarked;
