package dev.dataflow.internal.engine;

import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The parts of a built dataflow. The builder has checked that their types fit, so from here on items are objects. */
public record DataflowPlan(
        Reader<?> reader,
        @Nullable RateLimiter readRate,
        List<StepPlan> steps,
        List<Writer<Object>> writers,
        RunLimits limits) {

    @SuppressWarnings("unchecked")
    public static DataflowPlan of(
            Reader<?> reader,
            @Nullable RateLimiter readRate,
            List<StepPlan> steps,
            List<Writer<?>> writers,
            RunLimits limits) {
        return new DataflowPlan(reader, readRate, steps, (List<Writer<Object>>) (List<?>) writers, limits);
    }

    public DataflowPlan replaying(Iterator<Rejection> rejections) {
        return new DataflowPlan(new ReplayReader(reader, steps, rejections), readRate, steps, writers, limits);
    }

    public DataflowPlan retrying(Iterator<Rejection> rejections) {
        return new DataflowPlan(
                new ReplayReader(reader, steps, rejections), readRate, steps, writers, RunLimits.OF_RETRY);
    }

    /** This plan up to its first step with effects; if it has none, with stand-ins for its writers. */
    DataflowPlan dry() {
        return new DataflowPlan(
                reader,
                readRate,
                steps.stream().takeWhile(step -> !step.hasEffects()).toList(),
                hasEffects()
                        ? List.of()
                        : writers.stream().map(Writer::forDryRun).toList(),
                limits);
    }

    public boolean hasEffects() {
        return any(steps, StepPlan::hasEffects);
    }

    boolean keepsState() {
        return any(steps, StepPlan::keepsState);
    }

    boolean onlyFilters() {
        return !any(steps, step -> step.shape() != StepPlan.Shape.FILTER);
    }

    public boolean writesInBackground() {
        return !writers.isEmpty() && !any(writers, writer -> !writer.writesInBackground());
    }

    /** Streams here would be a good part of the cost of a job that takes microseconds. */
    private static <T> boolean any(List<T> parts, Predicate<T> test) {
        for (T part : parts) {
            if (test.test(part)) {
                return true;
            }
        }
        return false;
    }

    public String writerName(int index) {
        String name = writers.get(index).name();
        if (name != null) {
            return name;
        }
        return writers.size() == 1 ? "writer" : "writer " + (index + 1);
    }
}
