package dev.dataflow.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.ForwardingReader;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.RunFailedException;
import dev.dataflow.Step;
import dev.dataflow.test.internal.CrashPoint;
import dev.dataflow.test.internal.ListTarget;
import dev.dataflow.test.internal.SimulatedJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * The JUnit tests that every reader must pass, bare and inside a {@link ForwardingReader}. Extend it, and describe a source of a few items.
 *
 * @param <T> the type of the items, which must have {@code equals}
 */
public abstract class ReaderContract<T> {
    private final ListTarget target = new ListTarget();

    /** Makes the source hold its items, whatever a run or a test has done to it. It is called before each run from the start. */
    protected abstract void resetSource() throws Exception;

    /** A reader of the source that has not been used. */
    protected abstract Reader<T> newReader() throws Exception;

    /** The source's good items, in order; at least three. */
    protected abstract List<T> expectedItems();

    /** How many bad items the source has beside them, which the reader rejects. */
    protected int expectedRejections() {
        return 0;
    }

    /** Whether a job with this reader goes on by itself after a crash. */
    protected boolean resumes() {
        return true;
    }

    /** Changes the source so that going on from a position would lose or repeat items; empty if nobody can, or the reader cannot tell. */
    protected Optional<Executable> sourceChange() {
        return Optional.empty();
    }

    /** Takes the source away, so that the reader cannot be opened; empty if that cannot happen. */
    protected Optional<Executable> sourceLoss() {
        return Optional.empty();
    }

    @TestFactory
    public Stream<DynamicTest> readsTheItemsInOrder() {
        return bareAndWrapped(this::requireAllItems);
    }

    @TestFactory
    public Stream<DynamicTest> resumesFromEveryPosition() {
        return bareAndWrapped(readers -> {
            CrashReport report = CrashCheck.verify(job(readers, Guarantee.EXACTLY_ONCE), this::reset, target::items);
            assertEquals(
                    resumes(),
                    report.leftToAPerson().isEmpty(),
                    "Whether the job goes on after every crash. That takes a position after open and after each item, and no effects. Else override resumes().");
            if (resumes()) {
                // A target that is never run again has the position stored before the first item, for a retry by hand.
                reset();
                TestJob job = job(readers, Guarantee.NEVER_RERUN);
                job.attempt(crashedAfterFirstCommit(job));
                assertEquals(expectedItems(), target.items(), "The items after the position that follows open");
            }
        });
    }

    @TestFactory
    public Stream<DynamicTest> keepsItsItemsUntilTheTargetHasPublishedThem() {
        return bareAndWrapped(
                readers -> CrashCheck.verify(job(readers, Guarantee.ALL_OR_NOTHING), this::reset, target::items));
    }

    @TestFactory
    public Stream<DynamicTest> refusesToResumeInAChangedSource() {
        return sourceChange().stream()
                .flatMap(change -> bareAndWrapped(readers -> {
                    TestJob job = job(readers, Guarantee.EXACTLY_ONCE);
                    SimulatedJob crashed = crashedAfterFirstCommit(job);
                    Counts before = crashed.journal().last().counts();
                    change.execute();
                    RunFailedException refusal = assertThrows(
                            RunFailedException.class,
                            () -> job.attempt(crashed),
                            "The reader went on in a changed source. Put what identifies the source into the position, and compare it in open.");
                    assertEquals(
                            before, refusal.result().counts(), "What is committed when the changed source is refused");
                }));
    }

    @TestFactory
    public Stream<DynamicTest> replaysRejectedItems() {
        return bareAndWrapped(readers -> {
            AtomicInteger seen = new AtomicInteger();
            Step<T, T> onlyTheFirst = item -> seen.getAndIncrement() == 0 ? item : null;
            TestRun first = job(readers, onlyTheFirst, Guarantee.EXACTLY_ONCE).run();
            if (sourceLoss().isPresent()) {
                sourceLoss().get().execute();
            }
            TestRun replay = job(readers, Guarantee.EXACTLY_ONCE).replay(first);
            assertEquals(
                    expectedItems().subList(1, expectedItems().size()),
                    target.items(),
                    "The items that a step rejected, replayed. A restorer must make of the origin's input what read made.");
            assertEquals(
                    expectedRejections(), replay.counts().rejected(), "The bad items that the replay rejects again");
        });
    }

    @TestFactory
    public Stream<DynamicTest> consumesNothingInADryRun() {
        return bareAndWrapped(readers -> {
            Counts counts =
                    job(readers, Guarantee.EXACTLY_ONCE).withDryRun().run().counts();
            assertEquals(
                    expectedItems().size() + expectedRejections(), counts.read(), "The items that a dry run reads");
            requireAllItems(readers);
        });
    }

    @TestFactory
    public Stream<DynamicTest> closesWithoutHavingBeenOpened() {
        return bareAndWrapped(readers -> readers.call().close());
    }

    @TestFactory
    public Stream<DynamicTest> closesAfterAFailedOpen() {
        return sourceLoss().stream()
                .flatMap(loss -> bareAndWrapped(readers -> {
                    loss.execute();
                    // The engine only logs a failure to close.
                    List<Exception> failures = new ArrayList<>();
                    TestJob job = job(
                            () -> new Unchanged<>(readers.call()) {
                                @Override
                                public void close() {
                                    try {
                                        super.close();
                                    } catch (IOException | RuntimeException e) {
                                        failures.add(e);
                                    }
                                }
                            },
                            Guarantee.EXACTLY_ONCE);
                    assertThrows(
                            RunFailedException.class,
                            job::run,
                            "A source that is gone must fail the run, not pass for empty.");
                    if (!failures.isEmpty()) {
                        fail("close failed after a failed open. Close only what was opened.", failures.get(0));
                    }
                    reset();
                    requireAllItems(readers);
                }));
    }

    private void requireAllItems(Callable<Reader<T>> readers) throws Exception {
        TestRun run = job(readers, Guarantee.EXACTLY_ONCE).run();
        assertEquals(expectedItems(), target.items(), "The items read");
        assertEquals(expectedRejections(), run.rejections().size(), () -> "The rejections " + run.rejections());
    }

    private static SimulatedJob crashedAfterFirstCommit(TestJob job) throws Exception {
        SimulatedJob started = job.start(Checkpoint.START);
        started.journal().crashAt(CrashPoint.after(1));
        assertTrue(job.attemptUntilCrash(started), "The job committed nothing. Give the source a few items.");
        started.journal().recover();
        return started;
    }

    private TestJob job(Callable<Reader<T>> readers, Guarantee ofTarget) {
        return job(readers, item -> item, ofTarget);
    }

    private TestJob job(Callable<Reader<T>> readers, Step<T, T> step, Guarantee ofTarget) {
        return TestJob.building(job -> DataflowBuilder.from(readers.call())
                        .step(step)
                        .writer(target.writer(ofTarget))
                        .failAfterRejectionsInARow(Integer.MAX_VALUE)
                        .build())
                .withBatchSize(1);
    }

    private void reset() throws Exception {
        resetSource();
        target.clear();
    }

    private Stream<DynamicTest> bareAndWrapped(ThrowingConsumer<Callable<Reader<T>>> check) {
        return Stream.of(
                test("bare", this::newReader, check),
                test("in a ForwardingReader", () -> new Unchanged<>(newReader()), check));
    }

    private DynamicTest test(String name, Callable<Reader<T>> readers, ThrowingConsumer<Callable<Reader<T>>> check) {
        return dynamicTest(name, () -> {
            reset();
            check.accept(readers);
        });
    }

    private static class Unchanged<T> extends ForwardingReader<T, T> {
        Unchanged(Reader<T> inner) {
            super(inner);
        }

        @Override
        protected T convert(T item) {
            return item;
        }
    }
}
