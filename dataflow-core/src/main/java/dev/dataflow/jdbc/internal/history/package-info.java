/** What the target's database keeps of change sets, and how they are read and undone. */
@NullMarked
package dev.dataflow.jdbc.internal.history;

import org.jspecify.annotations.NullMarked;
