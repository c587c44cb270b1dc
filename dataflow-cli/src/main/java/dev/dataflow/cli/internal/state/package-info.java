/** The commands for watermarks. */
@NullMarked
package dev.dataflow.cli.internal.state;

import org.jspecify.annotations.NullMarked;
