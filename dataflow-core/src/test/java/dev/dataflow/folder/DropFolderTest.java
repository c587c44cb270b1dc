package dev.dataflow.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.Journal;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Runs;
import dev.dataflow.format.SmallJvm;
import dev.dataflow.testing.RecordingJournal;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DropFolderTest {
    @TempDir
    Path inbox;

    private final List<Integer> written = new CopyOnWriteArrayList<>();

    record Order(int id) {}

    @Test
    void takesEachFileOnceInAnyFormat() throws IOException {
        drop("a.csv", "id\n1\n2\n");
        drop("b.jsonl", "{\"id\":3}\n");
        drop("c.csv", "id\n");
        drop("d.csv.part", "id\n9\n");
        drop(".e.csv", "id\n9\n");

        Reader<Order> orders = DropFolder.at(inbox)
                .matching("*.{csv,jsonl}")
                .quietFor(Duration.ZERO)
                .read(Order.class);

        assertThat(Runs.read(orders).items()).extracting(Order::id).containsExactly(1, 2, 3);
        assertThat(Runs.read(reader(inbox)).result().read()).isZero();
        assertThat(names("archive")).containsExactly("a.csv", "b.jsonl", "c.csv");
        assertThat(inbox.resolve("d.csv.part")).exists();
        assertThat(inbox.resolve(".dataflow")).isEmptyDirectory();
    }

    @Test
    void aFileThatWasJustWrittenIsLeftForLater() throws IOException {
        drop("a.csv", "id\n1\n");
        assertThat(Runs.read(DropFolder.at(inbox).read()).items()).isEmpty();
        assertThat(inbox.resolve("a.csv")).exists();
    }

    @Test
    void aFileThatBreaksOffImportsNothingAndBlocksNoOther() throws IOException {
        drop("a.json", "[" + "{\"id\":9},".repeat(3_000));
        drop("b.csv", "id\n1\nx\n");
        drop("c.pdf", "?");

        Runs<Order> run = Runs.read(reader(inbox));

        assertThat(run.items()).containsExactly(new Order(1));
        assertThat(run.rejections().get(0)).contains("quarantine", "a.json, line 1");
        assertThat(run.rejections().get(1)).startsWith("3: b.csv: ");
        assertThat(names("archive")).containsExactly("b.csv");
        assertThat(names("quarantine")).containsExactly("a.json", "c.pdf", "unreadable.txt", "unreadable.txt");

        var corrected = run.result().rejections().get(1).withItem("{\"id\":\"2\",\"_dropped_file\":\"b.csv\"}");
        DataflowBuilder.from(reader(inbox))
                .writer(order -> written.add(order.id()))
                .build()
                .replaying(List.of(corrected).iterator())
                .run();
        assertThat(written).containsExactly(2);
    }

    @Test
    void aRejectionIsReplayedInTheFormatOfItsOwnFile() throws IOException {
        drop("a.csv", "id\nx\n");
        drop("b.jsonl", "{\"id\":1}\n{\"id\":x}\n{\"id\":3}\n");
        List<Rejection> rejected = Runs.read(reader(inbox)).result().rejections();
        Stream<Rejection> corrected =
                rejected.stream().map(it -> it.withItem(it.item().replace("x", "2")));

        Result replay = DataflowBuilder.from(reader(inbox))
                .writer(order -> written.add(order.id()))
                .build()
                .replaying(Stream.concat(corrected, Stream.of(rejected.get(0).withItem("{\"id\":4}")))
                        .iterator())
                .run();

        assertThat(written).containsExactly(2, 2);
        assertThat(replay.rejections())
                .singleElement()
                .satisfies(it -> assertThat(it.reason()).contains("_dropped_file"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
    void aFailedJobGoesOnWhereItStoppedWhateverRanMeanwhile(int failing) throws IOException {
        drop("a.csv", "id\n1\n2\n3\n");
        drop("b.csv", "id\n4\n");
        drop("c.csv", "id\n5\n6\n7\n");
        RecordingJournal journal = new RecordingJournal();
        assertThatThrownBy(() -> run(journal, failing)).hasMessage("down");

        if (failing % 2 == 0) {
            run(Journal.inMemory(), 0);
            assertThat(written).doesNotHaveDuplicates();
        }
        run(journal, 0);

        assertThat(written).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7);
        assertThat(names("archive")).containsExactly("a.csv", "b.csv", "c.csv");
        assertThat(names("quarantine")).isEmpty();
    }

    @Test
    void aJobThatStartsAgainWithoutACheckpointFindsItsOwnFiles() throws IOException {
        drop("a.csv", "id\n1\n2\n");
        JobContext standalone = JobContext.standalone();
        JobContext stored = (JobContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {JobContext.class},
                (proxy, method, arguments) ->
                        method.getName().equals("id") ? (Object) 12L : method.invoke(standalone, arguments));
        Path out = Files.createDirectory(inbox.resolve("out")).resolve("all.csv");
        assertThatThrownBy(() -> DataflowBuilder.from(reader(inbox))
                        .step(order -> {
                            throw new DataflowException("down");
                        })
                        .writer(Csv.write(out))
                        .build()
                        .run(RunOptions.of(stored)))
                .hasMessageContaining("down");

        DataflowBuilder.from(reader(inbox)).writer(Csv.write(out)).build().run(RunOptions.of(stored));

        assertThat(Files.readAllLines(out)).containsExactly("id", "1", "2");
        assertThat(names("archive")).containsExactly("a.csv");
    }

    @Test
    void aFileThatWasCommittedButNotMovedIsOnlyMovedOnRetry() throws IOException {
        drop("a.csv", "id\n1\n2\n");
        Path obstacle = Files.createSymbolicLink(inbox.resolve("archive"), inbox.resolve("unmounted"));
        RecordingJournal journal = new RecordingJournal();
        assertThatThrownBy(() -> run(journal, 0)).hasMessageContaining("after a commit");
        Files.delete(obstacle);

        run(journal, 0);

        assertThat(written).containsExactly(1, 2);
        assertThat(names("archive")).containsExactly("a.csv");
    }

    @Test
    void aFileThatWasChangedInTheQuarantineIsNotResumed() throws IOException {
        drop("a.csv", "id\n1\n2\n3\n");
        RecordingJournal journal = new RecordingJournal();
        assertThatThrownBy(() -> run(journal, 3)).hasMessage("down");
        run(Journal.inMemory(), 0);
        try (Stream<Path> files = Files.list(inbox.resolve("quarantine"))) {
            Files.writeString(
                    files.filter(file -> file.toString().endsWith(".csv"))
                            .findAny()
                            .orElseThrow(),
                    "id\n3\n");
        }
        assertThatThrownBy(() -> run(journal, 0)).hasMessageContaining("was changed");
    }

    @Test
    void aJobThatFailsBeforeItsFirstRowLeavesTheFileForTheNext() throws IOException {
        drop("a.csv", "id\n1\n");
        Writer<Order> unreachable = new Writer<>() {
            @Override
            public void prepare(RunContext context) {
                throw new DataflowException("down");
            }

            @Override
            public void write(Order order) {}
        };
        assertThatThrownBy(() ->
                        DataflowBuilder.from(reader(inbox)).writer(unreachable).run())
                .hasMessage("down");
        assertThat(Runs.read(reader(inbox)).items()).containsExactly(new Order(1));
    }

    @Test
    void aFileThatGrowsWhileItIsReadIsNotArchived() throws IOException {
        try (var sender = Files.newBufferedWriter(drop("a.csv", "id\n1\n2\n"), StandardOpenOption.APPEND)) {
            assertThatThrownBy(() -> DataflowBuilder.from(reader(inbox))
                            .step(order -> {
                                sender.append("3\n").flush();
                                return order;
                            })
                            .writer(order -> {})
                            .run())
                    .hasMessageContaining("a.csv changed while");
        }
        assertThat(names("archive")).isEmpty();
    }

    @Test
    void aFileThatChangesBetweenItsTwoReadingsGivesNoRow() throws IOException {
        drop("a.csv", "id\n1\n2\n");
        AtomicInteger readings = new AtomicInteger();
        Reader<Order> reader = DropFolder.at(inbox).quietFor(Duration.ZERO).readWith(file -> {
            if (readings.incrementAndGet() == 2) {
                Uncheck.get(() -> Files.writeString(file, "id\n7\n8\n9\n"));
            }
            return Csv.read(file, Order.class);
        });

        assertThatThrownBy(() -> DataflowBuilder.from(reader)
                        .filter(order -> written.add(order.id()))
                        .writer(order -> {})
                        .run())
                .hasMessageContaining("a.csv changed while");
        assertThat(written).isEmpty();
        assertThat(inbox.resolve("a.csv")).exists();
    }

    @Test
    void aFileThatGrowsAfterItsLastRowIsNotArchived() throws IOException {
        try (var sender = Files.newBufferedWriter(drop("a.csv", "id\n1\n"), StandardOpenOption.APPEND)) {
            assertThatThrownBy(() -> DataflowBuilder.from(reader(inbox))
                            .writer(order -> sender.append("2\n").flush())
                            .run())
                    .hasMessageContaining("a.csv changed while");
        }
        assertThat(names("archive")).isEmpty();
    }

    @Test
    void whatIsLeftInTheFolderIsANotice() throws IOException {
        DropFolder texts = DropFolder.at(inbox).matching("*.txt*").quietFor(Duration.ZERO);
        ReadOptions options = ReadOptions.defaults().withFormat("csv");
        drop("a.txt", "id\n1\n");
        drop(".gitkeep", "");
        Runs<Order> clean = Runs.read(texts.read(Order.class, options));
        assertThat(clean.items()).containsExactly(new Order(1));
        assertThat(clean.result().notices()).isEmpty();

        drop("b.txt.part", "id\n");
        drop("C.TXT", "id\n");
        drop("d.txt", "");
        Files.createDirectory(inbox.resolve("e.txt"));
        assertThat(Runs.read(texts.read(Order.class, options)).result().notices())
                .satisfiesExactly(
                        notice -> assertThat(notice)
                                .contains("b.txt.part", "C.TXT", "e.txt")
                                .doesNotContain("archive"),
                        notice -> assertThat(notice).contains("d.txt holds no rows"));
    }

    @Test
    void aDryRunMovesNothingAndALimitIsRefused() throws IOException {
        Path file = drop("a.csv", "id\n1\n2\n");
        RunOptions limited = RunOptions.defaults().withLimit(1);
        assertThat(DataflowBuilder.from(reader(inbox))
                        .writer(order -> {})
                        .build()
                        .run(limited.withDryRun())
                        .preview())
                .hasSize(1);
        assertThatThrownBy(() -> DataflowBuilder.from(reader(inbox))
                        .writer(order -> {})
                        .build()
                        .run(limited))
                .hasMessageContaining("half imported");
        try (Stream<Path> files = Files.list(inbox)) {
            assertThat(files).containsExactly(file);
        }
    }

    @Test
    void jobsAtTheSameTimeShareTheFiles() throws IOException {
        for (int id = 1; id <= 60; id++) {
            drop(id + ".csv", "id\n" + id + "\n");
        }
        List<CompletableFuture<Result>> jobs = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            jobs.add(CompletableFuture.supplyAsync(() -> run(Journal.inMemory(), 0), job -> new Thread(job).start()));
        }
        jobs.forEach(CompletableFuture::join);
        assertThat(written)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 60).boxed().toList());
        assertThat(names("archive")).hasSize(60);
    }

    @Test
    void aJobKilledBetweenItsWriteAndTheMoveIsNotRepeatedByTheNext() throws Exception {
        drop("a.csv", "id\n1\n");
        Process process = SmallJvm.start("64m", Map.of(), DropFolderTest.class, inbox.toString());
        try {
            assertThat(process.inputReader().lines().anyMatch("written"::equals))
                    .isTrue();
            run(Journal.inMemory(), 0);
            assertThat(names("quarantine")).as("while the other job lives").isEmpty();
        } finally {
            process.destroyForcibly().waitFor();
        }
        drop("b.csv", "id\n2\n");
        assertThat(run(Journal.inMemory(), 0).notices())
                .singleElement()
                .asString()
                .contains("left a.csv unfinished");

        assertThat(written).containsExactly(2);
        assertThat(names("quarantine")).containsExactly("a.csv", "unfinished.txt");
        assertThat(inbox.resolve(".dataflow")).isEmptyDirectory();
    }

    public static void main(String[] arguments) {
        DataflowBuilder.from(reader(Path.of(arguments[0])))
                .writer(order -> {
                    System.out.println("written");
                    System.in.read();
                })
                .run();
    }

    /** Writes batches of two, each whole or not at all. */
    private Result run(Journal journal, int failing) {
        BatchWriter<Order> writer = (Batch<? extends Order> batch) -> {
            if (batch.items().contains(new Order(failing))) {
                throw new DataflowException("down");
            }
            batch.items().forEach(order -> written.add(order.id()));
        };
        return DataflowBuilder.from(reader(inbox))
                .writer(writer)
                .batchSize(2)
                .build()
                .run(RunOptions.defaults().withJournal(journal));
    }

    private static Reader<Order> reader(Path folder) {
        return DropFolder.at(folder).quietFor(Duration.ZERO).read(Order.class);
    }

    private Path drop(String name, String text) throws IOException {
        return Files.writeString(inbox.resolve(name), text);
    }

    private List<String> names(String folder) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(inbox.resolve(folder)))) {
            return files.map(file -> file.getFileName().toString().replaceFirst("\\w+-\\w+-\\d+.", ""))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void anUnknownFormatIsRefusedBeforeAnyFileIsBlamed() {
        assertThatThrownBy(() -> DropFolder.at(Path.of("inbox"))
                        .read(Row.class, ReadOptions.defaults().withFormat("cvs")))
                .hasMessageContaining("cannot be 'cvs'");
    }
}
