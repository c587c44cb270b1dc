package dev.dataflow;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a built dataflow. The builder has checked that their types fit, so from here on items are objects. */
record Plan(
        Reader<?> reader, @Nullable Rate readRate, List<StepPlan> steps, List<Writer<Object>> writers, Limits limits) {

    @SuppressWarnings("unchecked")
    static Plan of(
            Reader<?> reader, @Nullable Rate readRate, List<StepPlan> steps, List<Writer<?>> writers, Limits limits) {
        return new Plan(
                reader,
                readRate,
                steps,
                writers.stream().map(writer -> (Writer<Object>) writer).toList(),
                limits);
    }

    Plan replaying(Iterator<Rejection> rejections) {
        return new Plan(new ReplayReader(reader, steps, rejections), readRate, steps, writers, limits);
    }

    /** This plan up to its first step with effects, and with no writers. */
    Plan dry() {
        return new Plan(
                reader,
                readRate,
                steps.stream().takeWhile(step -> !step.hasEffects()).toList(),
                List.of(),
                limits);
    }

    boolean hasEffects() {
        return steps.stream().anyMatch(StepPlan::hasEffects);
    }

    boolean keepsState() {
        return steps.stream().anyMatch(StepPlan::keepsState);
    }

    boolean onlyFilters() {
        return steps.stream().allMatch(step -> step.shape() == StepPlan.Shape.FILTER);
    }

    String writerName(int index) {
        String name = writers.get(index).name();
        if (name != null) {
            return name;
        }
        return writers.size() == 1 ? "writer" : "writer " + (index + 1);
    }
}
