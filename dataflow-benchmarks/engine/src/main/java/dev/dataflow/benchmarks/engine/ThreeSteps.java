package dev.dataflow.benchmarks.engine;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The time for each item of a run with three steps that do next to nothing, beside a plain loop that does the same. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ThreeSteps.ITEMS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
public class ThreeSteps {
    static final int ITEMS = 1_000_000;

    /** Linked, so that a step gives another item without allocating one. */
    private static final class Item {
        Item next = this;
    }

    private final List<Item> items = Stream.generate(Item::new).limit(ITEMS).toList();

    @Benchmark
    public Result dataflow(Blackhole sink) {
        Result result = DataflowBuilder.from(items)
                .step(item -> item.next)
                .step(item -> item.next)
                .step(item -> item.next)
                .writer(sink::consume)
                .run();
        if (result.written() != ITEMS) {
            throw new IllegalStateException("Wrote %d of %d items.".formatted(result.written(), ITEMS));
        }
        return result;
    }

    @Benchmark
    public void loop(Blackhole sink) {
        for (Item item : items) {
            sink.consume(item.next.next.next);
        }
    }
}
