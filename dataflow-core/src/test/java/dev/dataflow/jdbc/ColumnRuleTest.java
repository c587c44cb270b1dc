package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rejected;
import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Partition;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.Writers;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.json.JsonLines;
import dev.dataflow.testing.PartitionJob;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of columns that the source and the table do not share. */
class ColumnRuleTest {
    private static final String IN_DOUBT =
            "[Preis] have no place in the table 't', and nothing fills its columns [price]";

    private final TestDatabase db = TestDatabase.create(TestDatabase.Kind.SQLITE);
    private final JdbcWriter upsert = Jdbc.upsert(db, "t", "sku");
    private final FakeSchedule schedule = new FakeSchedule();

    @TempDir
    Path folder;

    @BeforeEach
    void create() {
        db.execute("CREATE TABLE t (sku TEXT PRIMARY KEY, price INT, stock INT DEFAULT 7, twice INT AS (price * 2))");
    }

    @AfterEach
    void drop() throws IOException {
        db.close();
    }

    @Test
    void whatCastsNoDoubtIsPassedOverWithANotice() {
        record Offer(String sku, int cost) {}

        assertThat(write(rows("sku,price,note", "a,1,x"), upsert).notices())
                .singleElement()
                .asString()
                .contains("[note]");
        assertThat(write(rows("sku,empty", "b,", "c, "), upsert).notices())
                .singleElement()
                .asString()
                .contains("[empty]");
        assertThat(write(rows("sku,twice", "d,4"), upsert).notices())
                .singleElement()
                .asString()
                .contains("[twice]");
        assertThat(write(List.of(new Offer("e", 1)), upsert).notices())
                .singleElement()
                .asString()
                .contains("[cost]");
        assertThat(write(rows("sku,stock,x", "f,1,1"), upsert.updating("stock")).notices())
                .hasSize(1);
        assertThat(write(rows("sku,x", "g,1"), upsert.ignoring("*")).notices()).hasSize(1);
        assertThat(db.count("t")).isEqualTo(7);
    }

    @Test
    void ignoreSettlesOnlyWhatItNamesAndDropsEvenAColumnThatHasAPlace() {
        assertThatThrownBy(() -> write(rows("sku,note,Preis", "a,x,2"), upsert.ignoring("note")))
                .hasMessageContaining(IN_DOUBT);

        assertThat(write(rows("sku,Note,stock", "a,x,2"), upsert.ignoring("note", "stock"))
                        .notices())
                .isEmpty();
        assertThat(write(rows("sku,price", "b,2"), upsert.ignoring("prize")).notices())
                .singleElement()
                .asString()
                .contains("'prize'");
        write(rows("x,y,z", "c,no,3"), upsert.byPosition().ignoring("y"));
        assertThat(content()).containsExactly("a,,7", "b,2,7", "c,3,7");
    }

    @Test
    void columnsSettlesOnlyItsPairsAndMustNameWhatIsThere() {
        assertThatThrownBy(() -> write(rows("Nr,Preis", "a,2"), upsert.columns(Map.of("sku", "Nr"))))
                .hasMessageContaining(IN_DOUBT);
        assertThatThrownBy(() -> write(
                        rows("sku,price", "a,2"),
                        upsert.columns(Map.of("stock", "Menge")).ignoring("*")))
                .hasMessageContaining("names the title 'Menge', but the source's columns are [sku, price]");
        assertThatThrownBy(() -> write(rows("sku,price", "a,2"), upsert.columns(Map.of("cost", "price"))))
                .hasMessageContaining("has no column 'cost'");
        assertThatThrownBy(() -> write(rows("sku,price", "a,2"), upsert.columns(Map.of("twice", "price"))))
                .hasMessageContaining("computes its column 'twice'");
        assertThatThrownBy(
                        () -> write(List.of(Map.of("sku", "a", "Preis", 2)), upsert.columns(Map.of("price", "Pries"))))
                .hasMessageContainingAll("[Preis]", "price (titled 'Pries')");
        assertThat(content()).isEmpty();

        write(rows("sku,stock,price", "a,1,2"), upsert.columns(Map.of("PRICE", "Stock", "stock", "price")));
        assertThat(content()).containsExactly("a,1,2");
    }

    @Test
    void theTitlesShowWhichRowIsTheHeader() throws IOException {
        Path file = file("in.csv", "Liste,Januar\nNr,Name\na,b\n");

        DataflowBuilder.from(Csv.read(file))
                .writer(Jdbc.insert(db, "made").creatingTable().columns(Map.of("id", "Nr", "label", "Name")))
                .run();
        db.execute("CREATE TABLE old (id TEXT, label TEXT)");
        DataflowBuilder.from(Csv.read(file))
                .writer(Jdbc.insert(db, "old").columns(Map.of("id", "Nr", "label", "Name")))
                .run();

        assertThat(Flows.lines(db, "SELECT id, label FROM made UNION ALL SELECT * FROM old"))
                .containsExactly("a,b", "a,b");
    }

    @Test
    void aValueAmongTheFirstRowsFailsBeforeAnyWriteAndALaterOneBeforeItsRow() throws IOException {
        Path early = file("early.csv", "sku,Preis\n" + lines(1_500, i -> i + (i == 900 ? ",2" : ",")));
        Path late = file("late.csv", "sku,Preis\n" + lines(1_500, i -> i + (i == 1_401 ? ",2" : ",")));
        Path json = file(
                "late.jsonl", lines(1_500, i -> "{\"sku\":\"j%d\"%s}".formatted(i, i == 1_401 ? ",\"Preis\":2" : "")));

        assertThatThrownBy(() -> load(Csv.read(early), upsert).run()).hasMessageContaining(IN_DOUBT);
        assertThat(content()).isEmpty();
        assertThatThrownBy(() -> load(Csv.read(late), upsert).run()).hasMessageContaining(IN_DOUBT);
        assertThatThrownBy(() -> load(JsonLines.read(json), upsert).run()).hasMessageContaining(IN_DOUBT);
        assertThat(content()).doesNotContain("1401,,7", "j1401,,7");

        assertThat(load(JsonLines.read(json), upsert.columns(Map.of("price", "Preis")))
                        .run()
                        .notices())
                .isEmpty();
        assertThat(content()).contains("j1401,2,7");
        assertThat(load(JsonLines.read(json), upsert.columns(Map.of("price", "Preis", "stock", "Menge")))
                        .run()
                        .notices())
                .singleElement()
                .asString()
                .contains("No item had a key for [stock (titled 'Menge')]");
    }

    @Test
    void eachFileOfAGlobIsJudgedByItself() throws IOException {
        file("1.csv", "sku,price\na,1\n");
        file("2.csv", "sku,Preis\nb,2\n");
        file("1.jsonl", "{\"sku\":\"a\",\"price\":1}");
        file("2.jsonl", "{\"sku\":\"b\",\"Preis\":2}");

        for (String glob : List.of("*.csv", "*.jsonl")) {
            assertThatThrownBy(() -> load(read(folder.resolve(glob)), upsert).run())
                    .hasMessageContaining(IN_DOUBT);
        }
        assertThat(content()).noneMatch(line -> line.startsWith("b"));
    }

    @Test
    void objectsThatLeaveOutKeysAreJudgedTogetherAlsoInAReplay() {
        List<Map<String, ?>> objects = List.of(
                Map.of("sku", "a", "x", 1), Map.of("sku", "b", "price", 2), Map.of("sku", "c", "x", 1, "stock", "?"));
        RecordingJournal journal = new RecordingJournal();

        DataflowBuilder.from(objects)
                .writer(upsert)
                .build()
                .run(RunOptions.defaults().withJournal(journal));
        DataflowBuilder.from(objects)
                .writer(upsert)
                .build()
                .replaying(journal.rejections.stream()
                        .map(it -> it.withItem(it.item().replace("?", "3")))
                        .iterator())
                .run(RunOptions.defaults().withJournal(journal.forReplay()));

        assertThat(content()).containsExactly("a,,7", "b,2,7", "c,,3");
    }

    @Test
    void anInvisibleColumnTakesNoPositionAndCastsNoDoubt() throws IOException {
        try (TestDatabase maria = TestDatabase.create(TestDatabase.Kind.MARIADB)) {
            maria.execute("CREATE TABLE t (hidden INT INVISIBLE, a INT, b INT)");

            write(rows("x,y", "1,2"), Jdbc.insert(maria, "t").byPosition());
            write(rows("a,b,c", "3,4,5"), Jdbc.insert(maria, "t"));

            assertThat(Flows.lines(maria, "SELECT hidden, a, b FROM t")).containsExactly(",1,2", ",3,4");
        }
    }

    @Test
    void aScheduleFailsWhenAColumnIsNoLongerFilledUntilThatIsAccepted() throws IOException {
        JdbcWriter lenient = upsert.ignoring("*");
        schedule.run(load(read(file("in.csv", "sku,stock\na,1\n")), lenient));
        schedule.run(load(read(file("in.csv", "sku\n")), lenient));
        Path renamed = file("in.csv", "sku,Menge\nb,2\n");

        assertThatThrownBy(() -> schedule.run(load(read(renamed), lenient)))
                .hasMessageContainingAll("last completed job filled [stock]", "[sku, Menge]", "'ignore'");
        assertThat(content()).containsExactly("a,,1");

        schedule.run(load(read(renamed), upsert.ignoring("*", "stock")));
        schedule.run(load(read(renamed), lenient));
        assertThat(content()).containsExactly("a,,1", "b,,7");
    }

    @Test
    void aScheduleMissesOnlyKeysThatEveryObjectHasHad() throws IOException {
        String both = "{\"sku\":\"a\",\"price\":1,\"stock\":1}\n";
        String noStock = "{\"sku\":\"b\",\"price\":1}\n";
        for (String day : List.of(both + noStock, both, noStock)) {
            schedule.run(load(read(file("in.jsonl", day)), upsert));
        }
        Path noPrice = file("in.jsonl", "{\"sku\":\"c\"}");

        assertThatThrownBy(() -> schedule.run(load(read(noPrice), upsert))).hasMessageContaining("filled [price] of");
        schedule.run(DataflowBuilder.from(List.of(Map.of("sku", "d"), Map.of("sku", "e", "price", 1)))
                .writer(upsert));
        assertThat(db.count("t")).isEqualTo(4);
    }

    @Test
    void aKeyThatACreatedTableLacksRejectsItsObjectAlsoAfterAResumeAndInAReplay() throws IOException {
        Path file =
                file("in.jsonl", lines(1_500, i -> "{\"id\":%d%s}".formatted(i, i == 1_401 ? ",\"discount\":5" : "")));
        JdbcWriter creating = Jdbc.upsert(db, "made", "id").creatingTable();
        RecordingJournal journal = new RecordingJournal();
        RunOptions options = RunOptions.defaults().withJournal(journal);

        assertThatThrownBy(() -> DataflowBuilder.from(JsonLines.read(file))
                        .step(row -> WriterContract.failAt(1_401, row))
                        .batchSize(100)
                        .writer(creating)
                        .build()
                        .run(options))
                .hasRootCauseInstanceOf(DataflowException.class);
        DataflowBuilder.from(JsonLines.read(file))
                .step(row -> row)
                .writer(creating)
                .build()
                .run(options);
        assertThat(journal.rejections).singleElement().matches(it -> it.reason().contains("no column for 'discount'"));

        assertThat(replay(load(JsonLines.read(file), creating), journal).rejected())
                .isEqualTo(1);
        db.execute("ALTER TABLE made ADD discount INT");
        replay(load(JsonLines.read(file), creating), journal);
        assertThat(Flows.lines(db, "SELECT count(*), sum(discount) FROM made")).containsExactly("1500,5");
    }

    @Test
    void partitionsLoseNoColumnWhicheverCreatesTheTable() throws IOException {
        file("1.jsonl", "{\"id\":1,\"early\":1}\n");
        file("2.jsonl", "{\"id\":2,\"later\":2}\n");
        FileSource files = FileSource.of(folder.resolve("*.jsonl"));
        List<Partition> partitions = files.partitions(2);

        assertThat(runPartition(files, partitions.get(0), "forward").rejected()).isZero();
        assertThat(runPartition(files, partitions.get(1), "forward").rejected()).isEqualTo(1);
        runPartition(files, partitions.get(1), "backward");
        runPartition(files, partitions.get(0), "backward");
        assertThat(Flows.lines(db, "SELECT id, early, later FROM backward ORDER BY id"))
                .containsExactly("1,1,", "2,,2");
    }

    @Test
    void aTableThatWasThereFollowsTheRuleThoughItMightHaveBeenCreated() {
        assertThat(write(rows("sku,price,note", "a,1,x"), upsert.creatingTable())
                        .written())
                .isEqualTo(1);
        assertThatThrownBy(() -> write(rows("sku,Preis", "a,2"), upsert.creatingTable()))
                .hasMessageContaining(IN_DOUBT);

        write(
                rows("Nr,note,n", "a,x,1"),
                Jdbc.upsert(db, "made", "id")
                        .creatingTable()
                        .columns(Map.of("id", "Nr"))
                        .ignoring("note"));
        assertThat(Flows.read(Jdbc.read(db, "made"))).map(Row::toMap).containsExactly(Map.of("id", "a", "n", "1"));
    }

    @Test
    void aWriterBehindAConversionGoesByTheReadersColumnsOnlyIfNoItemComes() throws IOException {
        Path file = file("in.csv", "Nr,Preis\n1,2\n");
        Step<Row, Object> renamed = row -> Map.of("sku", row.get("Nr"));

        DataflowBuilder.from(Csv.read(file))
                .writer(Writers.converting("old", renamed, upsert))
                .writer(Writers.converting(
                        "new", renamed, Jdbc.insert(db, "made").creatingTable()))
                .run();

        assertThat(content()).containsExactly("1,,7");
        assertThat(Flows.lines(db, "SELECT * FROM made")).containsExactly("1");

        DataflowBuilder.from(Csv.read(file("empty.csv", "a,b\n")))
                .writer(Writers.converting(
                        "same", (Row row) -> row, Jdbc.insert(db, "empty").creatingTable()))
                .run();
        assertThat(Flows.lines(db, "SELECT a, b FROM empty")).isEmpty();
    }

    @Test
    void aDryRunChecksThroughWrappersWhileAnotherHoldsTheWriteLock() throws Exception {
        Writer<Row> routed = Writers.<Row>delegating()
                .when(
                        row -> true,
                        Writers.idempotent(Writers.converting(
                                "renamed",
                                (Row row) -> row.with("price", row.get("n")).without("n"),
                                upsert)))
                .build();
        List<List<Row>> items = List.of(rows("sku,n", "a,1", "b,2"), rows("sku,n", "c,3", "d,abc"));
        RunOptions dry = RunOptions.defaults().withDryRun();

        try (Connection other = db.getConnection();
                ConnectionReset end = DatabaseAccess.begin(other)) {
            Statements.execute(other, "DELETE FROM t");
            Result result = DataflowBuilder.from(items)
                    .writer(Writers.eachElement(routed))
                    .build()
                    .run(dry);

            assertThat(rejected(result)).containsExactly(2L);
            assertThat(result.preview()).singleElement().asString().contains("\"n\":\"2\"");
            assertThatThrownBy(() -> DataflowBuilder.from(rows("sku,Preis", "a,2"))
                            .writer(upsert)
                            .build()
                            .run(dry))
                    .hasMessageContaining(IN_DOUBT);
        }
        assertThat(content()).isEmpty();
    }

    private Result runPartition(FileSource files, Partition partition, String table) {
        PartitionJob job = new PartitionJob(partition);
        return load(
                        Formats.read(files.partitionOf(job), Row.class, ReadOptions.defaults()),
                        Jdbc.insert(db, table).creatingTable())
                .build()
                .run(RunOptions.of(job));
    }

    /** The rejections go with one good row, since a run in which all are rejected fails. */
    private static Result replay(DataflowBuilder<Row> dataflow, RecordingJournal journal) {
        var rejection = journal.rejections.get(0);
        return dataflow.build()
                .replaying(List.of(rejection, rejection.withItem("{\"id\":1}")).iterator())
                .run(RunOptions.defaults().withJournal(journal.forReplay()));
    }

    private static Reader<Row> read(Path path) {
        return Formats.read(path, ReadOptions.defaults());
    }

    private static DataflowBuilder<Row> load(Reader<Row> reader, JdbcWriter writer) {
        return DataflowBuilder.from(reader).batchSize(100).writer(writer);
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(joining("\n", "", "\n"));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private List<String> content() {
        return Flows.lines(db, "SELECT sku, price, stock FROM t ORDER BY sku");
    }
}
