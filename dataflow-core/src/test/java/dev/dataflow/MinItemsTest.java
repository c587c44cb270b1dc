package dev.dataflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.testing.RecordingJournal;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source that is too short reaches no step and no writer. */
class MinItemsTest {
    /** So many lines of this length do not all wait in memory. */
    private static final int LINES = 30_000;

    private static final String PADDING = "x".repeat(300);

    private final List<Object> written = new ArrayList<>();

    @TempDir
    Path folder;

    private Path file(String name, int from, int to) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                IntStream.range(from, to)
                        .mapToObj(n -> n + ",k," + PADDING + "\n")
                        .collect(joining("", "n,kind,text\n", "")));
    }

    /** A file can be looked at beforehand, unless its reader is wrapped. */
    private static Reader<Row> reader(Path file, boolean wrapped) {
        return !wrapped
                ? Csv.read(file)
                : new ForwardingReader<>(Csv.read(file)) {
                    @Override
                    protected Row convert(Row row) {
                        return row;
                    }
                };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aShortSourceWritesNothing(boolean wrapped) throws IOException {
        Dataflow dataflow = DataflowBuilder.from(reader(file("in.csv", 0, LINES), wrapped))
                .filter(written::add)
                .writer(written::add)
                .batchSize(10)
                .minItems(LINES + 1)
                .build();

        assertThatThrownBy(dataflow::run).hasMessageStartingWith("The source had 30000 items, but at least 30001");
        assertThat(written).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneThatIsJustLongEnoughResumesAmongItsFirstItems(boolean wrapped) throws IOException {
        Path file = file("in.csv", 0, LINES);
        Files.writeString(file, "bad\n", StandardOpenOption.APPEND);
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        AtomicBoolean breaks = new AtomicBoolean(true);
        Supplier<Result> run = () -> DataflowBuilder.from(reader(file, wrapped))
                .step(row -> {
                    if (row.text("n").equals("29000") && breaks.getAndSet(false)) {
                        throw new DataflowException("It broke.");
                    }
                    return Integer.valueOf(row.text("n"));
                })
                .writer(Writers.idempotent(written::add))
                .batchSize(1000)
                .minItems(LINES + 1)
                .build()
                .run(options);

        assertThatThrownBy(run::get).hasMessageContaining("It broke.");
        Result resumed = run.get();

        assertThat(resumed.counts()).isEqualTo(new Counts(LINES + 1, 0, LINES, 0, 1));
        assertThat(written).isEqualTo(IntStream.range(0, LINES).boxed().toList());
    }

    @Test
    void groupsStillEndWithTheirFiles() throws IOException {
        file("a.csv", 0, LINES);
        file("b.csv", 0, 2);

        DataflowBuilder.from(DropFolder.at(folder).quietFor(Duration.ZERO).read())
                .groupBy(row -> row.text("n"), List::size)
                .writer(written::add)
                .minItems(LINES + 2)
                .run();

        assertThat(written).hasSize(LINES + 2).containsOnly(1);
        assertThat(folder.resolve("archive").toFile().list()).hasSize(2);
    }

    @Test
    void aPartitionLooksAtTheWholeFile() throws IOException {
        FileSource source = FileSource.of(file("in.csv", 0, LINES));
        Partition first = Csv.partitions(source, ReadOptions.defaults(), 2).get(0);
        JobContext plain = JobContext.standalone();
        JobContext job = (JobContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {JobContext.class},
                (self, method, arguments) ->
                        method.getName().equals("partition") ? Optional.of(first) : method.invoke(plain, arguments));
        IntFunction<Result> run = least -> DataflowBuilder.from(Csv.read(source.partitionOf(job)))
                .writer(written::add)
                .minItems(least)
                .build()
                .run(RunOptions.of(job));

        assertThatThrownBy(() -> run.apply(LINES + 1)).hasMessageContaining("had 30000 items");
        assertThat(written).isEmpty();
        assertThat(run.apply(LINES).counts().written()).isBetween(1L, LINES - 1L);
    }
}
