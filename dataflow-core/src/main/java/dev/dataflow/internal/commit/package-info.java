/** Cuts items into batches, and commits each with its rejections and a checkpoint. */
@NullMarked
package dev.dataflow.internal.commit;

import org.jspecify.annotations.NullMarked;
