package dev.dataflow.handler;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** What one handler adds to its pipeline's dataflow. The functions in it are called only for a job. */
public sealed interface Handler {
    /** Comes first. Each item of the reader is a result. */
    record Source(Function<JobContext, Reader<?>> reader) implements Handler {}

    /** Follows the source, and reads in its place. Later handlers see its results, and not those of the source. */
    record Reread(BiFunction<Reader<?>, JobContext, Reader<?>> reader) implements Handler {}

    /** Lets the items go on that pass the test. It has no results. */
    record Filter(Predicate<Item> test) implements Handler {}

    /** Adds a step, which hands on {@link Item#with the item with a result}. The pipeline names the step. */
    record Steps(Adder adder) implements Handler {}

    /** Writes the items. Only other sinks may follow it. The function is given the handler's name, for its writer. */
    record Sink(BiFunction<String, JobContext, Writer<Item>> writer) implements Handler {}

    /** Adds a handler's step to a dataflow. */
    @FunctionalInterface
    interface Adder {
        /** @param name the handler's name, under which it gives its results */
        DataflowBuilder<Item> add(DataflowBuilder<Item> flow, String name, JobContext job);
    }
}
