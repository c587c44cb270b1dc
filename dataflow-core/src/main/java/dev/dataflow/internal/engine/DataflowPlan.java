package dev.dataflow.internal.engine;

import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Writer;
import dev.dataflow.internal.group.Grouping;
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
        @Nullable ReplayReader replay,
        @Nullable Grouping grouping) {

    public DataflowPlan withReadRate(RateLimiter rate) {
        return new DataflowPlan(reader, rate, steps, writers, limits, replay, grouping);
    }

    public DataflowPlan withSteps(List<StepPlan> others) {
        return new DataflowPlan(reader, readRate, others, writers, limits, replay, grouping);
    }

    public DataflowPlan withWriters(List<Writer<Object>> others) {
        return new DataflowPlan(reader, readRate, steps, others, limits, replay, grouping);
    }

    public DataflowPlan withLimits(RunLimits others) {
        return new DataflowPlan(reader, readRate, steps, writers, others, replay, grouping);
    }

    public DataflowPlan withGrouping(Grouping other) {
        return new DataflowPlan(reader, readRate, steps, writers, limits, replay, other);
    }

    /** @param retry whether the rejections only lacked their parent, and may still */
    public DataflowPlan replaying(Iterator<Rejection> rejections, boolean retry) {
        ReplayReader stored = new ReplayReader(reader, steps, rejections, retry);
        return new DataflowPlan(
                stored, readRate, steps, writers, retry ? RunLimits.OF_RETRY : limits, stored, grouping);
    }

    /** This plan up to its first step with effects. */
    DataflowPlan dry() {
        return withSteps(steps.stream().takeWhile(step -> !step.hasEffects()).toList());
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
