package dev.dataflow.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.Rejection;
import dev.dataflow.RunFailedException;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.test.internal.ListReader;
import dev.dataflow.test.internal.WriterWrapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * The JUnit tests that every writer must pass, bare and inside each wrapper. Extend it, and describe a target and a few items.
 *
 * @param <T> the type of the items, which must have {@code equals}
 */
public abstract class WriterContract<T> {
    private static final int BATCH_SIZE = 2;

    /** Empties the target, or gives it content that the writer replaces. It is called before each run from the start. */
    protected abstract void resetTarget() throws Exception;

    /** A writer to the target that has not been used. */
    protected abstract Writer<? super T> newWriter() throws Exception;

    /** Different items that the writer takes; at least three. */
    protected abstract List<T> items();

    /** What others see in the target now, in the order of {@link #items}; empty if there is no target yet. */
    protected abstract List<T> readTarget() throws Exception;

    /** What a dataflow with this writer and a reader that resumes should promise; for an atomic load, {@code ALL_OR_NOTHING}. */
    protected abstract Guarantee guarantee();

    /** An item that the writer or its target refuses; empty if there is none. */
    protected Optional<T> refusedItem() {
        return Optional.empty();
    }

    /** The data source that stands for the job store's, for a writer that is to commit with the checkpoint. */
    protected Optional<DataSource> jobDataSource() {
        return Optional.empty();
    }

    @TestFactory
    public Stream<DynamicTest> writesEveryItem() {
        return inEveryWrapper(this::requireAllItems);
    }

    @TestFactory
    public Stream<DynamicTest> losesOnlyTheItemThatItRefuses() {
        return refusedItem().stream()
                .flatMap(refused -> inEveryWrapper(wrapping -> {
                    TestRun run = job(wrapping, itemsAndRefused())
                            .withBatchSize(items().size() + 1)
                            .run();
                    assertEquals(
                            List.of(2L),
                            run.rejections().stream().map(Rejection::position).toList(),
                            () -> "The positions of the rejections " + run.rejections());
                    assertEquals(items(), readTarget(), "The target, after a batch with one refused item");
                }));
    }

    @TestFactory
    public Stream<DynamicTest> abortsCleanly() {
        return inEveryWrapper(wrapping -> {
            List<T> before = List.copyOf(readTarget());
            List<Exception> failures = new ArrayList<>();
            T last = items().get(items().size() - 1);
            Step<T, T> failAtTheEnd = item -> {
                if (item.equals(last)) {
                    throw new DataflowException("The test fails this run.");
                }
                return item;
            };
            TestJob job = job(context -> wrapping.build(
                    DataflowBuilder.from(new ListReader<T>(items())).step(failAtTheEnd),
                    notingFailedAbort(newWriter(), failures)));
            RunFailedException failure = assertThrows(RunFailedException.class, job::run);
            if (!failures.isEmpty()) {
                fail("abort failed.", failures.get(0));
            }
            requireAfterAbort(before, items().subList(0, (int) failure.result().written()));
            resetTarget();
            requireAllItems(wrapping);
        });
    }

    @TestFactory
    public Stream<DynamicTest> changesNothingInADryRun() {
        return inEveryWrapper(wrapping -> {
            List<T> before = List.copyOf(readTarget());
            TestRun run = job(wrapping, items()).withDryRun().run();
            assertEquals(
                    before,
                    readTarget(),
                    "The target after a dry run. Neither traits() nor its dryRun writer may change it.");
            assertEquals(List.of(), run.rejections(), "What a dry run rejects of good items");
        });
    }

    @TestFactory
    public Stream<DynamicTest> keepsItsGuaranteeThroughCrashes() {
        // Calling a writer idempotent that is not would be the test's own false claim.
        return Stream.of(WriterWrapping.values())
                .filter(wrapping -> wrapping != WriterWrapping.IDEMPOTENT || guarantee() != Guarantee.NEVER_RERUN)
                .map(wrapping -> dynamicTest(wrapping.label(), () -> {
                    CrashReport report =
                            CrashCheck.verify(job(wrapping, itemsAndRefused()), this::resetTarget, this::readTarget);
                    // An atomic load publishes at its end too, but resumes its gathering.
                    boolean gathers =
                            newWriter().traits().targets().stream().allMatch(target -> target.changeSets() != null);
                    assertEquals(
                            gathers ? Guarantee.EXACTLY_ONCE : guarantee(),
                            report.guarantee(),
                            "The guarantee that the writer's traits give");
                }));
    }

    private void requireAllItems(WriterWrapping wrapping) throws Exception {
        TestRun run = job(wrapping, items()).run();
        assertEquals(List.of(), run.rejections(), "What is rejected of good items");
        assertEquals(items(), readTarget(), "The target after a run");
        assertEquals(items().size(), run.counts().written(), "The items that count as written");
    }

    private void requireAfterAbort(List<T> before, List<T> committed) throws Exception {
        List<T> now = readTarget();
        switch (guarantee()) {
            case ALL_OR_NOTHING -> assertEquals(before, now, "The target after abort, which must publish nothing");
            case EXACTLY_ONCE, AT_LEAST_ONCE ->
                assertEquals(committed, now, "The target after abort, which must keep what is committed");
            case NEVER_RERUN ->
                assertTrue(
                        now.equals(before) || committed.containsAll(now),
                        () -> "After abort the target holds %s, though only %s was written.".formatted(now, committed));
        }
    }

    /** The engine only logs a failure to abort. */
    private static <T> Writer<T> notingFailedAbort(Writer<T> writer, List<Exception> failures) {
        return new ForwardingWriter<>(writer) {
            @Override
            public void abort() {
                try {
                    super.abort();
                } catch (Exception e) {
                    failures.add(e);
                }
            }
        };
    }

    private List<T> itemsAndRefused() {
        List<T> all = new ArrayList<>(items());
        refusedItem().ifPresent(refused -> all.add(1, refused));
        return all;
    }

    private TestJob job(WriterWrapping wrapping, List<T> given) {
        return job(context -> wrapping.build(DataflowBuilder.from(new ListReader<T>(given)), newWriter()));
    }

    private TestJob job(TestJob.DataflowFactory factory) {
        TestJob job = TestJob.building(factory).withBatchSize(BATCH_SIZE);
        return jobDataSource().map(job::on).orElse(job);
    }

    private Stream<DynamicTest> inEveryWrapper(ThrowingConsumer<WriterWrapping> check) {
        return Stream.of(WriterWrapping.values())
                .map(wrapping -> dynamicTest(wrapping.label(), () -> {
                    resetTarget();
                    check.accept(wrapping);
                }));
    }
}
