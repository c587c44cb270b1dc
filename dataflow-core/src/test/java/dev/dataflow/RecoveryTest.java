package dev.dataflow;

import static dev.dataflow.Guarantee.ALL_OR_NOTHING;
import static dev.dataflow.Guarantee.AT_LEAST_ONCE;
import static dev.dataflow.Guarantee.EXACTLY_ONCE;
import static dev.dataflow.Guarantee.NEVER_RERUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    private static final List<Integer> ONE_TO_TEN =
            IntStream.rangeClosed(1, 10).boxed().toList();

    private final RecordingJournal journal = new RecordingJournal();
    private final RunOptions journalled = RunOptions.defaults().withJournal(journal);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void aFailureAtAnyRowResumesWithEachRowOnce(int failAt) throws Exception {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2)) {
            database.execute("CREATE TABLE numbers (n int)");
            RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal(database));
            AtomicBoolean failed = new AtomicBoolean();
            var flow = DataflowBuilder.from(new Numbers(10)).batchSize(4).batchWriter(batch -> {
                try (Statement insert = batch.connection(database).createStatement()) {
                    for (int number : batch.items()) {
                        insert.execute("INSERT INTO numbers VALUES (" + number + ")");
                        if (number == failAt && !failed.getAndSet(true)) {
                            throw new IOException("lost");
                        }
                    }
                }
            });

            assertThatThrownBy(() -> flow.build().run(options)).isInstanceOf(RunFailedException.class);
            Result result = flow.build().run(options);

            assertThat(result.counts()).isEqualTo(new Counts(10, 0, 10, 0, 0));
            assertThat(database.query("SELECT n FROM numbers ORDER BY n"))
                    .map(row -> Integer.parseInt(row.get(0)))
                    .isEqualTo(ONE_TO_TEN);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 7, 10})
    void aRetryRepeatsNeitherAPlainWritersItemsNorAStepsEffects(int failAt) {
        for (boolean inStep : new boolean[] {true, false}) {
            RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
            AtomicBoolean failed = new AtomicBoolean();
            List<Integer> done = new ArrayList<>();
            Step<Integer, Integer> effect = number -> {
                if (number == failAt && !failed.getAndSet(true)) {
                    throw new DataflowException("lost");
                }
                done.add(number);
                return number;
            };
            var source = DataflowBuilder.from(new Numbers(10)).batchSize(5);
            var flow =
                    inStep ? source.step(effect).withEffects().writer(Writers.discard()) : source.writer(effect::apply);

            assertThatThrownBy(() -> flow.build().run(options)).isInstanceOf(RunFailedException.class);
            assertThat(flow.build().run(options).written()).isEqualTo(10);
            assertThat(done).isEqualTo(ONE_TO_TEN);
        }
    }

    @Test
    void aDataflowHasTheWeakestGuaranteeOfItsParts() {
        var resumable = DataflowBuilder.from(new Numbers(3));
        var list = DataflowBuilder.from(List.of(1));

        expect(resumable, EXACTLY_ONCE, Recovery.RESUME, true, EXACTLY_ONCE);
        expect(resumable, AT_LEAST_ONCE, Recovery.RESUME, true, EXACTLY_ONCE, AT_LEAST_ONCE);
        expect(resumable, ALL_OR_NOTHING, Recovery.RESTART, false, AT_LEAST_ONCE, ALL_OR_NOTHING);
        expect(resumable, NEVER_RERUN, Recovery.MANUAL, false, EXACTLY_ONCE, ALL_OR_NOTHING);
        expect(resumable, NEVER_RERUN, Recovery.MANUAL, false, EXACTLY_ONCE, AT_LEAST_ONCE, ALL_OR_NOTHING);
        expect(resumable, NEVER_RERUN, Recovery.MANUAL, true, NEVER_RERUN);
        expect(resumable.step(n -> n).withEffects(), NEVER_RERUN, Recovery.MANUAL, true, EXACTLY_ONCE);
        expect(resumable.step(n -> n).withState(), NEVER_RERUN, Recovery.MANUAL, false, EXACTLY_ONCE);
        Numbers redelivering = new Numbers(3) {
            @Override
            public ReaderTraits<Integer> traits() {
                return super.traits().withRepeats();
            }
        };
        expect(DataflowBuilder.from(redelivering), AT_LEAST_ONCE, Recovery.RESUME, true, EXACTLY_ONCE);
        expect(list, NEVER_RERUN, Recovery.MANUAL, false, EXACTLY_ONCE);
        expect(list, ALL_OR_NOTHING, Recovery.RESTART, false, ALL_OR_NOTHING);
    }

    private static void expect(
            DataflowBuilder<Integer> steps,
            Guarantee guarantee,
            Recovery recovery,
            boolean position,
            Guarantee... writers) {
        var separate = steps;
        var delegates = Writers.<Integer>delegating();
        for (Guarantee writer : writers) {
            separate = separate.writer(new Target<>(writer));
            delegates = delegates.when(n -> true, new Target<>(writer));
        }
        for (var flow : List.of(separate, steps.writer(delegates.build()))) {
            RecordingJournal journal = new RecordingJournal();
            flow.build().run(RunOptions.defaults().withJournal(journal));

            assertThat(journal.last().guarantee()).isEqualTo(guarantee);
            assertThat(journal.last().recovery()).isEqualTo(recovery);
            assertThat(journal.last().position() != null).isEqualTo(position);
        }
    }

    @Test
    void aRunThatWouldStartAgainStoresEveryRejectionAndItsFinalCounts() {
        DataflowBuilder.from(new Numbers(1_000))
                .writer(new Target<Integer>(ALL_OR_NOTHING).refusing(number -> number % 300 == 0))
                .batchSize(1)
                .build()
                .run(journalled);

        assertThat(journal.rejections).extracting(Rejection::position).containsExactly(300L, 600L, 900L);
        assertThat(journal.last().counts()).isEqualTo(new Counts(1_000, 0, 997, 0, 3));
    }

    @Test
    void aWriterThatMustNotRerunIsOnRecordBeforeItsFirstItem() {
        List<Recovery> seen = new ArrayList<>();

        DataflowBuilder.from(List.of(1))
                .writer(item -> seen.add(journal.last().recovery()))
                .build()
                .run(journalled);

        assertThat(seen).containsExactly(Recovery.MANUAL);
    }

    @Test
    void aStoppedRunCommitsWhatItHasAndResumes() {
        Target<Integer> target = new Target<>(EXACTLY_ONCE);
        Numbers numbers = new Numbers(10);
        AtomicBoolean stop = new AtomicBoolean();
        var flow = DataflowBuilder.from(numbers)
                .filter(number -> !stop.getAndSet(number == 4) || number > 4)
                .writer(target)
                .batchSize(100);

        Result stopped = flow.build().run(journalled.withStopSignal(stop::get));

        assertThat(stopped.stopped()).isTrue();
        assertThat(stopped.written()).isEqualTo(4);
        assertThat(numbers.acknowledged).isEqualTo(4);
        assertThat(flow.build().run(journalled).written()).isEqualTo(10);
        assertThat(target.items).isEqualTo(ONE_TO_TEN);
        assertThat(target.calls).containsExactly("prepare", "abort", "prepare", "finish");
    }

    @Test
    void interruptingAHungStepRejectsNothing() throws Exception {
        CountDownLatch hung = new CountDownLatch(1);
        Dataflow flow = DataflowBuilder.from(new Numbers(3))
                .step(number -> {
                    hung.countDown();
                    return new CountDownLatch(1).await(1, TimeUnit.MINUTES);
                })
                .writer(Writers.discard())
                .build();
        FutureTask<Result> run = new FutureTask<>(() -> flow.run(journalled));
        Thread job = new Thread(run);
        job.start();

        hung.await();
        job.interrupt();

        assertThatThrownBy(() -> run.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(RunFailedException.class);
        assertThat(journal.rejections).isEmpty();
    }

    @Test
    void itemsAreCommittedWhileTheReaderWaitsForMore() {
        Numbers waiting = new Numbers(3) {
            @Override
            public boolean ready() {
                return origin().line() < 4 || acknowledged == 3;
            }
        };
        Dataflow flow = DataflowBuilder.from(waiting).writer(Writers.discard()).build();

        await().until(() -> flow.run(journalled).written() == 3);
    }

    @Test
    void aLimitMakesAPartialRun() {
        Numbers numbers = new Numbers(10);
        List<Boolean> partial = new ArrayList<>();
        Target<Integer> target = new Target<>() {
            @Override
            public void prepare(RunContext context) {
                partial.add(context.isPartial());
            }
        };

        DataflowBuilder.from(numbers).writer(target).build().run(journalled.withLimit(3));

        assertThat(target.items).containsExactly(1, 2, 3);
        assertThat(partial).containsExactly(true);
        assertThat(numbers.finished).isFalse();
    }

    @Test
    void aDryRunCallsNoWriterAndNoStepWithEffects() {
        Numbers numbers = new Numbers(50);
        Target<Object> target = new Target<>();
        List<Integer> effects = new ArrayList<>();

        Result result = DataflowBuilder.from(numbers)
                .step(number -> number * 2)
                .step(effects::add)
                .withEffects()
                .writer(target)
                .build()
                .run(journalled.withDryRun());

        assertThat(result.preview()).hasSize(10).startsWith("2", "4");
        assertThat(result.counts()).isEqualTo(new Counts(50, 0, 0, 50, 0));
        assertThat(result.notices()).singleElement().asString().contains("50 items would go on to 'step 2'");
        assertThat(effects).isEmpty();
        assertThat(target.calls).isEmpty();
        assertThat(numbers.acknowledged).isZero();
        assertThat(numbers.finished).isFalse();
    }

    @Test
    void aDryRunCallsNoWriterInsideAWrapper() {
        Target<Integer> target = new Target<>(EXACTLY_ONCE);
        Writer<Integer> evens = Writers.<Integer>delegating()
                .when(number -> number % 2 == 0, Writers.idempotent(target))
                .build();

        Result result =
                DataflowBuilder.from(new Numbers(10)).writer(evens).build().run(journalled.withDryRun());

        assertThat(result.counts()).isEqualTo(new Counts(10, 0, 0, 5, 5));
        assertThat(target.calls).isEmpty();
        assertThat(target.items).isEmpty();
    }
}
