package dev.dataflow.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RowCounts;
import dev.dataflow.RunFailedException;
import dev.dataflow.WriterTraits;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashCheckTest {
    private final List<Integer> target = new ArrayList<>();

    private CrashReport verify(Supplier<DataflowBuilder<?>> dataflow) throws Exception {
        return CrashCheck.verify(TestJob.building(job -> dataflow.get().build()), target::clear, () -> target);
    }

    private static DataflowBuilder<Integer> numbers() {
        return DataflowBuilder.from(new Parts.Numbers(Parts.NUMBERS, 0));
    }

    private static CrashReport verifyOnTable(Supplier<DataflowBuilder<Integer>> items) throws Exception {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE)) {
            database.execute("CREATE TABLE numbers (n INTEGER CHECK (n > 0))");
            TestJob job = TestJob.building(context -> items.get()
                    .step(n -> Map.of("n", n))
                    .writer(Jdbc.insert(context.dataSource(), "numbers"))
                    .build());
            return CrashCheck.verify(
                    job.on(database),
                    () -> database.execute("DELETE FROM numbers"),
                    () -> database.query("SELECT n FROM numbers ORDER BY n"));
        }
    }

    @Test
    void crashesBeforeAndAfterEachCommitAndAtTheEnd() throws Exception {
        CrashReport report = verifyOnTable(() -> DataflowBuilder.from(new Parts.Numbers(List.of(1, -2, 3), 0)));

        assertThat(report.guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(report.crashes())
                .extracting(crash -> crash.moment() + ": " + crash.recovery())
                .containsExactly(
                        "before commit 1: RESTART",
                        "after commit 1: RESUME",
                        "before commit 2: RESUME",
                        "after commit 2: RESUME",
                        "before commit 3: RESUME",
                        "after commit 3: RESUME",
                        "after the run's end: RESUME");
    }

    @Test
    void keepsToAboutEightBatchesUnlessTold() throws Exception {
        List<Integer> many = IntStream.range(0, 800).boxed().toList();
        TestJob job = TestJob.building(context -> DataflowBuilder.from(new Parts.Numbers(many, 0))
                .writer(new Parts.Appender(target, Guarantee.AT_LEAST_ONCE))
                .build());

        assertThat(CrashCheck.verify(job, target::clear, () -> target).crashes())
                .hasSize(17);
        assertThat(CrashCheck.verify(job.withBatchSize(400), target::clear, () -> target)
                        .crashes())
                .hasSize(5);
    }

    @Test
    void startsAgainWhatPublishesAtTheEnd() throws Exception {
        CrashReport report = verify(() -> numbers().writer(Parts.publisher(target, Guarantee.ALL_OR_NOTHING)));

        assertThat(report.crashes()).extracting(CrashReport.Crash::recovery).containsOnly(Recovery.RESTART);
    }

    @Test
    void reportsWhereAPersonMustDecide() throws Exception {
        CrashReport report = verify(() -> numbers().writer(target::add));

        assertThat(report.guarantee()).isEqualTo(Guarantee.NEVER_RERUN);
        assertThat(report.leftToAPerson())
                .isEqualTo(report.crashes().subList(1, report.crashes().size()));
    }

    @ParameterizedTest
    @CsvSource({"1, lacks [[2]]", "-1, has [[1]] too many"})
    void catchesAPositionThatIsOffByOne(int offBy, String difference) {
        assertThatThrownBy(() -> verifyOnTable(() -> DataflowBuilder.from(new Parts.Numbers(Parts.NUMBERS, offBy))))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("EXACTLY_ONCE", "after commit 1", "It resumed", difference);
    }

    @Test
    void catchesALostRejection() {
        assertThatThrownBy(() -> verifyOnTable(() -> DataflowBuilder.from(new Parts.Numbers(List.of(1, -2), 1))))
                .hasMessageContaining("rejections then lacks [-2 by");
    }

    @Test
    void catchesALostItemThatWouldHaveBeenFiltered() {
        assertThatThrownBy(() -> verifyOnTable(() -> DataflowBuilder.from(new Parts.Numbers(List.of(1, -2), 1))
                        .filter(n -> n > 0)))
                .hasMessageContaining("ended with Counts[read=1");
    }

    @Test
    void catchesRowCountsThatACrashChanges() {
        Supplier<BatchWriter<Integer>> countsItsFirstBatchOnly = () -> new BatchWriter<>() {
            private int batches;

            @Override
            public WriterTraits<Integer> traits() throws Exception {
                return BatchWriter.super.traits().withGuarantee(Guarantee.EXACTLY_ONCE);
            }

            @Override
            public void writeAll(Batch<? extends Integer> batch) {
                batch.count(new RowCounts(batches++ == 0 ? 1 : 0, 0, 0, 0));
            }
        };

        assertThatThrownBy(() -> verify(() -> numbers().writer(countsItsFirstBatchOnly.get())))
                .hasMessageContainingAll("ended with RowCounts[inserted=2", "in place of RowCounts[inserted=1");
    }

    @Test
    void catchesStateThatIsNotDeclared() throws Exception {
        Supplier<DataflowBuilder<Integer>> runningTotal = () -> numbers().step(new AtomicInteger()::addAndGet);

        assertThatThrownBy(() -> verifyOnTable(runningTotal)).hasMessageContaining("lacks [[3], [6], [10]]");
        assertThat(verifyOnTable(() -> runningTotal.get().withState()).leftToAPerson())
                .isNotEmpty();
    }

    @Test
    void catchesAWriterThatClaimsMoreThanItHolds() {
        assertThatThrownBy(() -> verify(() -> numbers().writer(new Parts.Appender(target, Guarantee.EXACTLY_ONCE))))
                .hasMessageContainingAll("before commit 1", "has [1] too many");
        assertThatThrownBy(() -> verify(() -> numbers().writer(new Parts.Appender(target, Guarantee.ALL_OR_NOTHING))))
                .hasMessageContaining("neither the old nor the new one, but [1]");
        assertThatThrownBy(() -> verify(() -> numbers().writer(Parts.publisher(target, Guarantee.AT_LEAST_ONCE))))
                .hasMessageContainingAll("after commit 1", "lacks [1]");
    }

    @Test
    void namesTheCrashAfterWhichRecoveryFails() {
        Supplier<Reader<Integer>> readers = () -> new Parts.Numbers(Parts.NUMBERS, 0) {
            @Override
            public Position position() {
                return () -> "no number";
            }
        };

        assertThatThrownBy(() -> verifyOnTable(() -> DataflowBuilder.from(readers.get())))
                .hasMessageContainingAll("after commit 1", "and failed", "no number")
                .hasCauseInstanceOf(RunFailedException.class);
    }

    @Test
    void refusesToPassAJobThatReadsNothing() {
        assertThatThrownBy(() ->
                        verify(() -> DataflowBuilder.from(List.<Integer>of()).writer(target::add)))
                .hasMessageContaining("read nothing");
    }
}
