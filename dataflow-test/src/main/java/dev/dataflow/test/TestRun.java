package dev.dataflow.test;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.Rejection;
import dev.dataflow.RowCounts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a {@link TestJob}: what a {@link Result} holds, and what the job store would keep.
 *
 * @param rows what it did to tables; null if it wrote none
 * @param rejections all of them, however many
 * @param watermark what the next job would get: the value last set, or the earlier one after a partial or dry run. The job store may hold a value back where it would pass a change that the job missed; this is never held back.
 * @param checkpoint the last one, which names the dataflow's guarantee unless nothing was read
 */
public record TestRun(
        Counts counts,
        @Nullable RowCounts rows,
        List<Rejection> rejections,
        List<String> outputs,
        List<String> preview,
        List<String> notices,
        Optional<String> watermark,
        Checkpoint checkpoint) {}
