package dev.dataflow.runtime.internal.store;

import dev.dataflow.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * A row of the rejection table: a rejected item, and the replay that has taken it.
 *
 * @param seq its number among its job's rejections, from 1
 * @param replayedBy the job that took it
 * @param replayPosition its place among the items that this job reads, from 1
 */
public record StoredRejection(
        long jobId, long seq, Rejection rejection, @Nullable Long replayedBy, long replayPosition) {}
