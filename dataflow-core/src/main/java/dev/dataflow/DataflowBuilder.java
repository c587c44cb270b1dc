package dev.dataflow;

import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.RateLimiter;
import dev.dataflow.internal.engine.RetryPolicy;
import dev.dataflow.internal.engine.RunLimits;
import dev.dataflow.internal.engine.StepPlan;
import dev.dataflow.internal.engine.StepPlan.Shape;
import dev.dataflow.internal.group.Grouping;
import dev.dataflow.internal.parts.IteratorReader;
import dev.dataflow.value.Renaming;
import dev.dataflow.value.internal.validation.ValidationStep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a dataflow together: a reader, then steps in the order added, then one or more writers. Builders are immutable.
 * {@link #named}, {@link #scale}, {@link #rateLimit}, {@link #retry}, {@link #withEffects} and {@link #withState}
 * describe the step added just before them.
 *
 * @param <T> the type of the items after the steps so far
 */
public final class DataflowBuilder<T> {
    private final DataflowPlan plan;

    private DataflowBuilder(DataflowPlan plan) {
        this.plan = plan;
    }

    public static <T> DataflowBuilder<T> from(Reader<T> reader) {
        return new DataflowBuilder<>(
                new DataflowPlan(reader, null, List.of(), List.of(), RunLimits.DEFAULTS, null, null));
    }

    /** Reads the elements. Such a run cannot resume, and a null element is rejected. */
    public static <T> DataflowBuilder<T> from(Iterable<T> items) {
        return from(new IteratorReader<>(items::iterator, items));
    }

    public static <T> DataflowBuilder<T> from(Iterator<T> items) {
        return from(new IteratorReader<>(() -> items, items));
    }

    /** Reads the stream, and closes it when the run ends. */
    public static <T> DataflowBuilder<T> from(Stream<T> items) {
        return from(new IteratorReader<>(items::iterator, items));
    }

    /** Turns each item into another. */
    public <R> DataflowBuilder<R> step(Step<? super T, ? extends R> step) {
        return add(StepPlan.of(step, Shape.CONVERT, plan.steps().size()));
    }

    /** Keeps the items that pass the test, and counts the others as filtered. */
    public DataflowBuilder<T> filter(Predicate<? super T> test) {
        Step<T, Boolean> step = test::test;
        return add(StepPlan.of(step, Shape.FILTER, plan.steps().size()));
    }

    /**
     * Gives columns new names, from the source's title to the name. Their values are still read as their file spells them, and
     * messages still use the titles. A title that the source lacks fails the job.
     */
    public DataflowBuilder<Row> rename(Map<String, String> newNames) {
        return step(new Renaming(newNames));
    }

    /**
     * Rejects each item that breaks its Jakarta constraints, with all of its violations. Readers do so themselves for the
     * records and beans that they make; this is for those that a step makes.
     *
     * @param groups the groups of constraints to check; none for the default one
     */
    public DataflowBuilder<T> validate(Class<?>... groups) {
        return add(StepPlan.of(
                new ValidationStep(groups), Shape.FILTER, plan.steps().size()));
    }

    /** Turns each item into any number of items, taken one by one; none counts as filtered. */
    public <R> DataflowBuilder<R> expand(Step<? super T, ? extends Iterable<? extends R>> step) {
        return add(StepPlan.of(step, Shape.EXPAND, plan.steps().size()));
    }

    /** Turns each item into a promise of another, with this many unfulfilled at a time. The order is kept. */
    public <R> DataflowBuilder<R> asyncStep(int scale, Step<? super T, ? extends CompletionStage<? extends R>> step) {
        return add(StepPlan.of(step, Shape.PROMISE, plan.steps().size()).withScale(scale));
    }

    /** As {@link #batchStep(int, Step)}, with up to 1,000 items at a time. */
    public <R> DataflowBuilder<R> batchStep(Step<List<T>, ? extends List<? extends @Nullable R>> step) {
        return batchStep(1_000, step);
    }

    /**
     * Turns a list of items into a list of the same length and order, as one lookup query would. A null element rejects
     * its item, and so does one for which the list's {@code get} throws a {@link RejectedItemException}, with that reason.
     * If the step throws, it is called on halves of the list until the items at fault are found.
     */
    public <R> DataflowBuilder<R> batchStep(int size, Step<List<T>, ? extends List<? extends @Nullable R>> step) {
        return add(StepPlan.of(step, Shape.BATCH, plan.steps().size()).withBatchSize(size));
    }

    /**
     * Makes one item of the neighbouring lines that have the same key. A bad line rejects its whole group, and a key that
     * comes again after another fails the run before anything is written. The run's counts stay counts of lines.
     *
     * @param combine is given a group's lines in order, never none
     */
    public <R> DataflowBuilder<R> groupBy(GroupKey<? super T> key, Step<List<T>, ? extends R> combine) {
        if (plan.grouping() != null) {
            throw new IllegalStateException(
                    "A dataflow can group only once. Group by the outer key, and nest the lines further in the function that combines them.");
        }
        StepPlan step = StepPlan.of(combine, Shape.CONVERT, plan.steps().size());
        return new DataflowBuilder<T>(plan.withGrouping(Grouping.by(key, plan.steps())))
                .add(combine.name() == null ? step.withName("group") : step);
    }

    /** Groups by these columns, and gives each group's first line with one more column: the list of all its lines, as rows. */
    public DataflowBuilder<Row> groupBy(List<String> columns, String listColumn) {
        return groupBy(GroupKey.columns(columns), Grouping.<T>listingIn(listColumn));
    }

    /** Fails the run if a group has more lines. The default is 10,000. */
    public DataflowBuilder<T> maxGroupSize(int lines) {
        Grouping grouping = plan.grouping();
        if (grouping == null) {
            throw new IllegalStateException("maxGroupSize(...) limits groups. Call it after groupBy(...).");
        }
        return new DataflowBuilder<>(plan.withGrouping(grouping.withMaxLines(lines)));
    }

    /** Names the step in rejections and reports. */
    public DataflowBuilder<T> named(String name) {
        return changeLastStep("named", step -> step.withName(name));
    }

    /** Runs the step on up to this many items at once, on threads of its own. The order is kept. */
    public DataflowBuilder<T> scale(int inFlight) {
        return changeLastStep("scale", step -> step.withScale(inFlight));
    }

    /** Spaces the calls of the step evenly, or of the reader if there is no step yet: at most so many in each period. */
    public DataflowBuilder<T> rateLimit(int calls, Duration period) {
        RateLimiter rate = new RateLimiter(calls, period);
        return plan.steps().isEmpty() && plan.writers().isEmpty()
                ? new DataflowBuilder<>(plan.withReadRate(rate))
                : changeLastStep("rateLimit", step -> step.withRate(rate));
    }

    /** Retries the step's transient faults this often, doubling the wait each time. The default is 3, from 200 ms. */
    public DataflowBuilder<T> retry(int times, Duration firstWait) {
        return changeLastStep("retry", step -> step.withRetry(new RetryPolicy(times, firstWait)));
    }

    /** Declares that the step {@link Step#hasEffects has effects}. */
    public DataflowBuilder<T> withEffects() {
        return changeLastStep("withEffects", StepPlan::withEffects);
    }

    /** Declares that the step {@link Step#keepsState keeps state}. */
    public DataflowBuilder<T> withState() {
        return changeLastStep("withState", StepPlan::withState);
    }

    /**
     * Adds a writer. Each item goes to the writers in the order added, until one rejects it. Writers on one data source
     * take their turn together, where the first of them was added, and write an item whole or not at all.
     */
    @SuppressWarnings("unchecked") // It is given items of this builder's type only.
    public DataflowBuilder<T> writer(Writer<? super T> writer) {
        return new DataflowBuilder<>(plan.withWriters(append(plan.writers(), (Writer<Object>) writer)));
    }

    /** Adds a writer that takes whole batches. */
    public DataflowBuilder<T> batchWriter(BatchWriter<T> writer) {
        return writer(writer);
    }

    /** Commits after at most this many items, instead of as many as the writers ask for. */
    public DataflowBuilder<T> batchSize(int items) {
        return limited(plan.limits().withBatchSize(items));
    }

    /** Fails the run once more than this many items are rejected; 0 stops at the first. */
    public DataflowBuilder<T> maxRejections(long count) {
        return limited(plan.limits().withRejections(count));
    }

    /** Fails the run, before its writers finish, if more than this share of its items (0 to 1) was rejected. */
    public DataflowBuilder<T> maxRejectedShare(double share) {
        return limited(plan.limits().withRejectedShare(share));
    }

    /** Fails the run once this many items in a row are rejected. The default is 100. */
    public DataflowBuilder<T> failAfterRejectionsInARow(int count) {
        return limited(plan.limits().withRejectionsInARow(count));
    }

    /**
     * Fails the run if its source has fewer items, so that an empty feed is noticed. Batches that were committed stay,
     * but no file or table is replaced. A replay, a partition, a run with a limit and a dry run of a reader that has
     * effects are not checked.
     */
    public DataflowBuilder<T> minItems(long count) {
        return limited(plan.limits().withMinItems(count));
    }

    public Dataflow build() {
        if (plan.writers().isEmpty()) {
            throw new IllegalStateException("A dataflow needs a writer. Call writer(...) before build().");
        }
        return new Dataflow(plan);
    }

    /** Builds the dataflow and {@link Dataflow#run() runs} it. */
    public Result run() {
        return build().run();
    }

    private <R> DataflowBuilder<R> add(StepPlan step) {
        if (!plan.writers().isEmpty()) {
            throw new IllegalStateException("Steps come before writers. Move this step above writer(...).");
        }
        return new DataflowBuilder<>(plan.withSteps(append(plan.steps(), step)));
    }

    private DataflowBuilder<T> changeLastStep(String method, UnaryOperator<StepPlan> change) {
        if (plan.steps().isEmpty() || !plan.writers().isEmpty()) {
            throw new IllegalStateException("%s(...) describes a step. Call it straight after one.".formatted(method));
        }
        List<StepPlan> changed = new ArrayList<>(plan.steps());
        changed.add(change.apply(changed.remove(changed.size() - 1)));
        return new DataflowBuilder<>(plan.withSteps(List.copyOf(changed)));
    }

    private DataflowBuilder<T> limited(RunLimits changed) {
        return new DataflowBuilder<>(plan.withLimits(changed));
    }

    private static <E> List<E> append(List<E> list, E element) {
        List<E> longer = new ArrayList<>(list);
        longer.add(element);
        return List.copyOf(longer);
    }
}
