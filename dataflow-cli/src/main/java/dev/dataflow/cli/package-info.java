/** Lets an application or an extension add commands. */
@NullMarked
package dev.dataflow.cli;

import org.jspecify.annotations.NullMarked;
