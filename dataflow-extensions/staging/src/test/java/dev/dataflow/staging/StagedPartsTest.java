package dev.dataflow.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Step;
import dev.dataflow.TransientException;
import dev.dataflow.Writers;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.format.Runs;
import dev.dataflow.testing.RecordingJournal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Readers and steps behave inside staging as they do in any dataflow. */
class StagedPartsTest {
    private final AtomicInteger calls = new AtomicInteger();

    @TempDir
    Path folder;

    private final class Mailing implements Step<Row, Row> {
        @Override
        public Row apply(Row row) {
            calls.incrementAndGet();
            return row;
        }

        @Override
        public boolean hasEffects() {
            return true;
        }
    }

    @Test
    void aDryRunStopsBeforeAStepWithEffectsAndSaysSo() throws IOException {
        Result result = toFile(
                Staging.of("t", Csv.read(everyTwentiethBad(), Line.class)).change("t", new Mailing()),
                RunOptions.defaults().withDryRun());

        assertThat(calls).hasValue(0);
        assertThat(result.notices())
                .anySatisfy(notice -> assertThat(notice)
                        .contains("before 'change 1 of t', which has effects", "Rejected until then: 150"));
    }

    @Test
    void minItemsSparesOnlyTheDryRunThatStopsAtAStepWithEffects() throws IOException {
        Staging plain = Staging.of("t", Csv.read(everyTwentiethBad()));
        Staging mailing = plain.change("t", new Mailing());
        RunOptions dry = RunOptions.defaults().withDryRun();

        assertThat(expecting(3_000, mailing).run(dry).notices())
                .anyMatch(notice -> notice.contains("staging stopped before"));
        assertThat(calls).hasValue(0);
        assertThatThrownBy(() -> expecting(3_001, plain).run(dry)).hasMessageContaining("at least 3001");
        assertThatThrownBy(() -> expecting(3_001, mailing).run()).hasMessageContaining("at least 3001");
    }

    @Test
    void aDryRunAlsoStopsAtAStagedReaderThatStoppedBeforeItsEffects() throws IOException {
        Path file = everyTwentiethBad();
        Reader<Row> mailed =
                Staging.of("t", Csv.read(file)).change("t", new Mailing()).read("SELECT * FROM t");
        Staging outer = Staging.of("other", Csv.read(file)).stage("t", mailed);

        assertThat(expecting(3_000, outer)
                        .run(RunOptions.defaults().withDryRun())
                        .notices())
                .anyMatch(notice -> notice.contains("stopped before 't'"));
        assertThat(calls).hasValue(0);
    }

    private static Dataflow expecting(long minItems, Staging staging) {
        return DataflowBuilder.from(staging.read("SELECT * FROM t"))
                .minItems(minItems)
                .writer(Writers.discard())
                .build();
    }

    @Test
    void aJobWithEffectsInStagingIsNeverRerun() throws IOException {
        Path file = everyTwentiethBad();
        assertThat(guarantee(Staging.of("t", Csv.read(file)).change("t", row -> row)))
                .isEqualTo(Guarantee.ALL_OR_NOTHING);
        assertThat(guarantee(Staging.of("t", Csv.read(file)).change("t", new Mailing())))
                .isEqualTo(Guarantee.NEVER_RERUN);
        assertThat(calls).hasValue(3_000);
        Reader<Row> withEffects =
                Staging.of("t", Csv.read(file)).change("t", new Mailing()).read("SELECT * FROM t");
        assertThat(guarantee(Staging.of("t", Csv.read(file)).stage("other", withEffects)))
                .isEqualTo(Guarantee.NEVER_RERUN);
    }

    @Test
    void aPassingFaultOfAStepIsRetried() {
        Reader<Row> rows = Staging.of("t", one())
                .change("t", row -> {
                    if (calls.incrementAndGet() == 1) {
                        throw new TransientException("busy");
                    }
                    return row;
                })
                .read("SELECT * FROM t");

        assertThat(Runs.read(rows).texts()).containsExactly("{n=1}");
    }

    @Test
    void aTableWhoseRowsAreAllRejectedDoesNotFailTheJob() {
        Runs<Row> run = Runs.read(Staging.of("t", one())
                .stage("bad", one())
                .change("bad", row -> null)
                .read("SELECT t.n FROM t LEFT JOIN bad"));

        assertThat(run.texts()).containsExactly("{n=1}");
        assertThat(run.rejections()).singleElement().asString().contains("'bad'", "returned null");
    }

    @Test
    void aSourceThatFailsAfterOnlyRejectionsFailsTheJob() {
        Reader<Row> broken = () -> {
            throw calls.incrementAndGet() == 1
                    ? new RejectedItemException("bad")
                    : new DataflowException("The disk is gone.");
        };

        assertThatThrownBy(() ->
                        Runs.read(Staging.of("t", one()).stage("other", broken).read("SELECT * FROM t")))
                .hasMessage("The disk is gone.");
    }

    @Test
    void scatteredRejectionsStayApartInADropFolder() throws IOException {
        everyTwentiethBad();
        Result result = Runs.read(DropFolder.at(folder).quietFor(Duration.ZERO).readWith(StagedPartsTest::staged))
                .result();

        assertThat(List.of(result.written(), result.rejected())).containsExactly(2_850L, 150L);
    }

    @Test
    void scatteredRejectionsStayApartWhenStagedAgain() throws IOException {
        Result result = Runs.read(
                        Staging.of("again", staged(everyTwentiethBad())).read("SELECT * FROM again"))
                .result();

        assertThat(List.of(result.written(), result.rejected())).containsExactly(2_850L, 150L);
    }

    @Test
    void aDropFolderRefusesStagingWithEffectsAndKeepsTheFile() throws IOException {
        Path file = everyTwentiethBad();
        Reader<Row> drop = DropFolder.at(folder)
                .quietFor(Duration.ZERO)
                .readWith(path -> Staging.of("t", Csv.read(path))
                        .change("t", new Mailing())
                        .read("SELECT * FROM t"));

        assertThatThrownBy(() -> Runs.read(drop)).hasMessageContaining("reads each file twice");
        assertThat(calls).hasValue(0);
        assertThat(file).exists();
    }

    record Line(int n) {}

    private static Reader<Row> staged(Path file) {
        return Staging.of("t", Csv.read(file, Line.class)).read("SELECT * FROM t");
    }

    private static Reader<Row> one() {
        return Csv.read(FileSource.of("one.csv", new ByteArrayInputStream("n\n1\n".getBytes(StandardCharsets.UTF_8))));
    }

    private Path everyTwentiethBad() throws IOException {
        return Files.writeString(
                folder.resolve("in.csv"),
                IntStream.rangeClosed(1, 3_000)
                        .mapToObj(n -> n % 20 == 0 ? "x" : "" + n)
                        .collect(Collectors.joining("\n", "n\n", "\n")));
    }

    private Guarantee guarantee(Staging staging) {
        RecordingJournal journal = new RecordingJournal();
        toFile(staging, RunOptions.defaults().withJournal(journal));
        return journal.checkpoints.get(journal.checkpoints.size() - 1).guarantee();
    }

    private Result toFile(Staging staging, RunOptions options) {
        return DataflowBuilder.from(staging.read("SELECT * FROM t"))
                .writer(Csv.write(folder.resolve("out.csv")))
                .build()
                .run(options);
    }
}
