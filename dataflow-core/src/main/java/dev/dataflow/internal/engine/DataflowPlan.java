package dev.dataflow.internal.engine;

import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a built dataflow. The builder has checked that their types fit, so from here on items are objects.
 *
 * @param replay the reader, if it gives the rejections of an earlier run
 */
public record DataflowPlan(
        Reader<?> reader,
        @Nullable RateLimiter readRate,
        List<StepPlan> steps,
        List<Writer<Object>> writers,
        RunLimits limits,
        @Nullable ReplayReader replay) {
    @SuppressWarnings("unchecked")
    public static DataflowPlan of(
            Reader<?> reader,
            @Nullable RateLimiter readRate,
            List<StepPlan> steps,
            List<Writer<?>> writers,
            RunLimits limits) {
        return new DataflowPlan(reader, readRate, steps, (List<Writer<Object>>) (List<?>) writers, limits, null);
    }

    /** @param retry whether the rejections only lacked their parent, and may still */
    public DataflowPlan replaying(Iterator<Rejection> rejections, boolean retry) {
        ReplayReader stored = new ReplayReader(reader, steps, rejections, retry);
        return new DataflowPlan(stored, readRate, steps, writers, retry ? RunLimits.OF_RETRY : limits, stored);
    }

    public DataflowPlan withBatchSize(int items) {
        return new DataflowPlan(reader, readRate, steps, writers, limits.withBatchSize(items), replay);
    }

    /** This plan up to its first step with effects. */
    DataflowPlan dry() {
        return new DataflowPlan(
                reader,
                readRate,
                steps.stream().takeWhile(step -> !step.hasEffects()).toList(),
                writers,
                limits,
                replay);
    }

    boolean isRetry() {
        return replay != null && replay.isRetry;
    }

    public boolean hasEffects() {
        return anyStep(StepPlan::hasEffects);
    }

    boolean keepsState() {
        return anyStep(StepPlan::keepsState);
    }

    boolean onlyFilters() {
        return !anyStep(step -> step.shape() != StepPlan.Shape.FILTER);
    }

    /** Streams here would be a good part of the cost of a job that takes microseconds. */
    private boolean anyStep(Predicate<StepPlan> test) {
        for (StepPlan step : steps) {
            if (test.test(step)) {
                return true;
            }
        }
        return false;
    }
}
