package dev.dataflow.job;

import dev.dataflow.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * A rejection in a page of {@link Jobs#rejections(long, long, int)}.
 *
 * @param number its place among its job's rejections, from 1
 * @param replayedBy the job that replays it, if one has taken it
 */
public record NumberedRejection(
        long number, Rejection rejection, @Nullable Long replayedBy) {}
