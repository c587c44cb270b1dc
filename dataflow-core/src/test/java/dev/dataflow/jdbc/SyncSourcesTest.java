package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Batch;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.RunContext;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.SourceObserver;
import dev.dataflow.TransientException;
import dev.dataflow.Watermark;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.folder.DropFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Change sets with sources that are not whole, or that are consumed as they are read. */
class SyncSourcesTest extends OnShops {
    private static final String PRICES = "SELECT sku, price FROM products ORDER BY sku";

    @TempDir
    Path inbox;

    private int drops;

    private void drop(String name, String... lines) throws IOException {
        Path file = Files.writeString(inbox.resolve(name), "sku,price\n" + String.join("\n", lines) + "\n");
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000L * ++drops));
    }

    private DataflowBuilder<Row> dropped() {
        return DataflowBuilder.from(DropFolder.at(inbox).quietFor(Duration.ZERO).read());
    }

    private FakeJob poll(Writer<Object> writer) {
        return new FakeJob(() -> dropped().writer(writer).build());
    }

    private FakeJob poll() {
        return poll(sync().holdingIf(Guard.movesByFactor("price", 10, 0)));
    }

    /** The files and notes, without the names of their jobs. */
    private List<String> files() {
        try (Stream<Path> all = Files.walk(inbox)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> inbox.relativize(file)
                            .toString()
                            .replaceFirst("\\d{8}T\\d{6}-job\\d+(\\.[^/]*/.*-job\\d+)?-\\d+[-.]", ""))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachDroppedFileIsOneSyncAndAnEmptyPollDoesNothing(Engine engine) throws IOException {
        openShop(engine, 3);
        drop("z-monday.csv", "p1,1", "p2,3");
        drop("a-tuesday.csv", "p2,4", "p4,4");

        Result monday = poll().run();
        assertThat(lines(PRICES)).containsExactly("p1,1", "p2,3");
        assertThat(monday.notices())
                .singleElement()
                .asString()
                .contains("for later jobs: 1, beginning with a-tuesday.csv");
        assertThat(files()).containsExactlyInAnyOrder("archive/z-monday.csv", "a-tuesday.csv");

        assertThat(poll().run().rows()).isEqualTo(new RowCounts(1, 1, 0, 1));
        FakeJob idle = poll(sync().allowingEmpty());
        assertThat(idle.run().rows()).isNull();
        assertThat(idle.sets()).isEmpty();
        assertThat(lines(PRICES)).containsExactly("p2,4", "p4,4");
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aHeldFileWaitsForItsApprovalWhichTakesNoOther(Engine engine) throws IOException {
        openShop(engine, 2);
        drop("cents.csv", "p1,100", "p2,200");
        FakeJob held = poll();
        held.hold();
        assertThat(poll().run().counts().read()).isZero();
        assertThat(files()).containsExactlyInAnyOrder("quarantine/cents.csv", "quarantine/held.txt");

        drop("next.csv", "p1,101");
        held.approved().run();

        assertThat(lines(PRICES)).containsExactly("p1,100", "p2,200");
        assertThat(files()).containsExactlyInAnyOrder("archive/cents.csv", "next.csv");
    }

    @Test
    void soDoesOneThatAlsoGoesToAFile(@TempDir Path out) throws IOException {
        openShop(Engine.H2, 1);
        drop("cents.csv", "p1,100");
        FakeJob held = new FakeJob(() -> dropped()
                .writer(Jdbc.upsert(source, "products", "sku").holdingIf(Guard.changesRows(0)))
                .writer(Csv.write(out.resolve("copy.csv")))
                .build());
        held.hold();
        drop("next.csv", "p1,101");

        held.approved().run();

        assertThat(lines(PRICES)).containsExactly("p1,100");
        assertThat(files()).containsExactlyInAnyOrder("archive/cents.csv", "next.csv");
    }

    @Test
    void aFileWithoutRowsIsHeldAndOneThatCannotBeReadFails() throws IOException {
        openShop(Engine.H2, 2);
        drop("empty.csv");
        drop("broken.pdf");
        drop("good.csv", "p1,2");

        assertThat(poll().hold()).contains("has no row");
        assertThatThrownBy(poll()::run).isInstanceOf(RunFailedException.class).hasMessageContaining("broken.pdf");

        assertThat(lines(PRICES)).containsExactly("p1,1", "p2,2");
        assertThat(files())
                .containsExactlyInAnyOrder(
                        "quarantine/empty.csv",
                        "quarantine/overtaken.txt",
                        "quarantine/broken.pdf",
                        "quarantine/unreadable.txt",
                        "good.csv");
    }

    @Test
    void aFailedJobDoesNotPutItsOldFileOverANewerOne() throws IOException {
        openShop(Engine.H2, 2);
        drop("old.csv", "p1,3");
        AtomicInteger least = new AtomicInteger(2);
        FakeJob failed = new FakeJob(
                () -> dropped().writer(sync()).minItems(least.getAndDecrement()).build());
        assertThatThrownBy(failed::run).hasMessageContaining("at least 2");
        drop("new.csv", "p1,4", "p2,4");
        poll().run();

        assertThatThrownBy(failed::run).hasMessageContaining("a newer file than old.csv");
        assertThat(lines(PRICES)).containsExactly("p1,4", "p2,4");
    }

    @Test
    void aSyncWaitsWhileAnotherIsAtWorkOnAnOlderFile() throws IOException {
        openShop(Engine.H2, 1);
        drop("old.csv", "p1,2");
        drop("new.csv", "p1,3");
        List<Long> readMeanwhile = new ArrayList<>();

        new FakeJob(() -> dropped()
                        .filter(row -> readMeanwhile.add(poll().run().counts().read()))
                        .writer(sync())
                        .build())
                .run();

        assertThat(readMeanwhile).containsExactly(0L);
        assertThat(files()).containsExactlyInAnyOrder("archive/old.csv", "new.csv");
    }

    @Test
    void anAtomicLoadArchivesNoFileBeforeAllAreApplied() throws IOException {
        openShop(Engine.H2, 0);
        drop("a.csv", "p1,1", "p2,2");
        drop("b.csv", "p3,3", "p4,4");
        AtomicInteger breaks = new AtomicInteger(2);
        FakeJob job = new FakeJob(() -> dropped()
                .writer(
                        new ForwardingWriter<Object>(
                                Jdbc.insert(source, "products").atomic()) {
                            @Override
                            public void writeAll(Batch<?> batch) throws Exception {
                                if (((Row) batch.items().get(0)).text("sku").equals("p3")
                                        && breaks.getAndDecrement() > 0) {
                                    throw new TransientException("It broke.");
                                }
                                super.writeAll(batch);
                            }
                        })
                .batchSize(2)
                .build());

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(job::run).hasMessageContaining("It broke.");
            assertThat(files()).containsExactlyInAnyOrder(".dataflow/a.csv", ".dataflow/b.csv");
        }
        job.run();

        assertThat(lines(PRICES)).hasSize(4);
        assertThat(files()).containsExactlyInAnyOrder("archive/a.csv", "archive/b.csv");
    }

    @Test
    void theFilesOfAGlobAreOneSourceAndNoneIsAFailure() throws IOException {
        openShop(Engine.H2, 3);
        FakeJob ofNone = new FakeJob(() -> DataflowBuilder.from(Csv.read(inbox.resolve("part-*.csv")))
                .writer(sync().allowingEmpty())
                .build());
        assertThatThrownBy(ofNone::run).isInstanceOf(RunFailedException.class);
        drop("part-1.csv", "p1,1");
        drop("part-2.csv", "p2,2");

        assertThat(DataflowBuilder.from(Csv.read(inbox.resolve("part-*.csv")))
                        .writer(sync())
                        .run()
                        .rows())
                .isEqualTo(new RowCounts(0, 0, 2, 1));
    }

    /** Tells what the table held each time that it was acknowledged or finished. */
    private Reader<Row> acknowledging(List<Row> items, List<String> told) {
        return new Reader<>() {
            private int read;

            @Override
            public void open(RunContext context) {
                read = Integer.parseInt(context.resumeFrom().orElse("0"));
            }

            @Override
            public Row read() {
                return read < items.size() ? items.get(read++) : null;
            }

            @Override
            public Position position() {
                String reached = Integer.toString(read);
                return Position.of(() -> reached, this::finish);
            }

            @Override
            public void finish() {
                told.add(String.join(" ", lines(PRICES)));
            }
        };
    }

    @Test
    void aSourceIsToldNothingBeforeItsRowsAreApplied() {
        openShop(Engine.H2, 2);
        List<String> told = new ArrayList<>();
        FakeJob job = new FakeJob(() -> DataflowBuilder.from(acknowledging(rows("sku,price", "p1,7", "p2,8"), told))
                .writer(Jdbc.upsert(source, "products", "sku").holdingIf(Guard.changesRows(1)))
                .batchSize(1)
                .build());

        job.hold();
        job.hold();
        job.approved().run();

        assertThat(told).containsExactly("p1,7 p2,8");
    }

    private static final class UsedWatermark implements Watermark, SourceObserver {
        @Override
        public Optional<String> get() {
            return Optional.of("1");
        }

        @Override
        public void set(String value) {}

        @Override
        public boolean isUsed() {
            return true;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSyncRefusesAWatermarkAndPartitions(Engine engine) {
        openShop(engine, 3);
        JobContext job = Flows.answering(JobContext.class, JobContext.standalone(), "watermark", new UsedWatermark());
        Dataflow incremental = DataflowBuilder.from(feed(1)).writer(sync()).build();
        Dataflow share = DataflowBuilder.from(feed(1)).writer(sync()).build();
        JobContext ofPartition = Flows.answering(
                JobContext.class, JobContext.standalone(), "partition", Optional.of(new Partition("first", "1")));

        assertThatThrownBy(() -> incremental.run(RunOptions.of(job))).hasMessageContaining("A source with a watermark");
        assertThatThrownBy(() -> share.run(RunOptions.of(ofPartition)))
                .hasMessageContaining("cannot run in partitions");
        assertThat(lines(PRICES)).containsExactly("p1,1", "p2,2", "p3,3");
        assertThat(workTables()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aReplayRemovesNothing(Engine engine) throws IOException {
        openShop(engine, 3);
        drop("list.csv", "p1,1", "p2,cheap", "p3,3");
        Rejection bad = poll().run().rejections().get(0);

        Result replay = dropped()
                .writer(sync())
                .build()
                .replaying(
                        List.of(bad.withItem(bad.item().replace("cheap", "5"))).iterator())
                .run();

        assertThat(replay.rows()).isEqualTo(new RowCounts(0, 1, 0, 0));
        assertThat(lines(PRICES)).containsExactly("p1,1", "p2,5", "p3,3");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongTrailerOrTooManyRejectionsLeaveTheTableAsItWas(Engine engine) {
        openShop(engine, 2);
        JdbcWriter writer = Jdbc.upsert(source, "products", "sku").atomic();
        Iterator<Row> payments = feed(30).iterator();
        Reader<Row> endingBadly = () -> {
            if (!payments.hasNext()) {
                throw new DataflowException("The trailer counts 31 rows.");
            }
            return payments.next();
        };
        List<Row> twoBad = feed(30, "a,cheap", "b,9999");
        Map.of(
                        "The trailer counts", DataflowBuilder.from(endingBadly),
                        "more than the 5.00% allowed",
                                DataflowBuilder.from(twoBad).maxRejectedShare(0.05),
                        "2 items in a row",
                                DataflowBuilder.from(feed(30, "a,cheap", "b,dear"))
                                        .failAfterRejectionsInARow(2))
                .forEach((message, items) -> {
                    assertThatThrownBy(() -> items.batchSize(5).writer(writer).run())
                            .hasMessageContaining(message);
                    assertThat(lines(PRICES)).containsExactly("p1,1", "p2,2");
                    assertThat(workTables()).isEmpty();
                });
    }
}
