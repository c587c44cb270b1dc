package dev.dataflow.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.format.Runs;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.json.JsonLines;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The spelling of staged files, and the replay of their rejections. */
class StagedFilesTest {
    private static final String GERMAN = "sku;count;price\na;1.234;2,50\nb;7;1,25\n";
    private static final String ORDERS = "sku;n\na;1.2x4\nb;2,5\nb;x\n";

    @TempDir
    Path folder;

    record Product(String sku, BigDecimal price, LocalDate since) {}

    record Amount(BigDecimal n) {}

    record Line(String sku, BigDecimal n) {}

    @Test
    void aColumnKeepsItsOwnFilesSpellingUnderAnyName() {
        Staging both = Staging.of("de", csv(GERMAN)).stage("en", csv("sku,weight\na,1.234\nb,0.5\n"));

        assertThat(Runs.read(both.read(
                                Pair.class,
                                "SELECT count AS x, weight AS y FROM de JOIN en USING (sku) WHERE sku = 'a'"))
                        .items())
                .containsExactly(new Pair(new BigDecimal("1234"), new BigDecimal("1.234")));
    }

    record Pair(BigDecimal x, BigDecimal y) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT iif(sku = 'a', printf('%.3f', 1.5), '7') AS n FROM de",
                "UPDATE de SET count = '1.500' WHERE sku = 'a'; SELECT count AS n FROM de",
                "SELECT count AS n FROM de WHERE sku = 'b' UNION ALL SELECT '1.500'"
            })
    void textThatSqlMayHaveMadeIsNotReadAsTheFileSpellsIt(String sql) {
        Runs<Amount> run = Runs.read(Staging.of("de", csv(GERMAN)).read(Amount.class, sql));

        assertThat(run.items()).containsExactly(new Amount(new BigDecimal("7")));
        assertThat(run.rejections()).singleElement().asString().contains("'1.500' is ambiguous");
    }

    record Day(LocalDate d) {}

    @Test
    void datesOfFilesWithDifferentOrdersAreNotReadByOne() {
        Runs<Day> run = Runs.read(Staging.of("gb", csv("d\n13/02/2024\n"))
                .stage("us", csv("d\n02/14/2024\n03/04/2024\n"))
                .read(Day.class, "SELECT d FROM gb UNION ALL SELECT d FROM us"));

        assertThat(run.texts()).containsExactly("Day[d=2024-02-13]", "Day[d=2024-02-14]");
        assertThat(run.rejections()).singleElement().asString().contains("'03/04/2024'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sum(price)", "CAST(de.price AS real) AS price", "2 * \"price\""})
    void sqlMayNotComputeWithTextThatSqliteMisreads(String expression) {
        assertThatThrownBy(() -> Runs.read(Staging.of("de", csv(GERMAN)).read("SELECT " + expression + " FROM de")))
                .hasMessageContainingAll("'de'", "'price'", "'2,50'", "records");
    }

    @Test
    void itMayOnceTheTextIsRewritten() {
        Runs<Row> run = Runs.read(Staging.of("de", csv(GERMAN))
                .sql("UPDATE de SET price = replace(price, ',', '.')")
                .read("SELECT sum(price) AS total, count(*) AS n FROM de"));

        assertThat(run.texts()).containsExactly("{total=3.75, n=2}");
        assertThat(run.result().notices()).isEmpty();
    }

    @Test
    void nullsThatAreHandedOnAsGapsAreNamed() {
        Reader<Row> objects = JsonLines.read(source("{\"a\":1}\n{\"a\":2,\"b\":null}\n"));

        assertThat(Runs.read(Staging.of("t", objects).read("SELECT * FROM t"))
                        .result()
                        .notices())
                .singleElement()
                .asString()
                .contains("coalesce(b, NULL)");
    }

    @Test
    void stagedFilesWithTheSameColumnsDoNotShareASpelling() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "n;x\n1,5;a\n");
        Files.writeString(folder.resolve("b.csv"), "n;x\n2.5;b\n1.234;c\n");

        Runs<Amount> run = Runs.read(
                Staging.of("t", Csv.read(FileSource.glob(folder + "/*.csv"))).read(Amount.class, "SELECT n FROM t"));

        assertThat(run.texts()).containsExactly("Amount[n=1.5]", "Amount[n=2.5]");
        assertThat(run.rejections()).singleElement().asString().contains("'1.234' is ambiguous");
    }

    @Test
    void aFilesSpellingHoldsAfterStaging() throws Exception {
        Path file =
                Files.writeString(folder.resolve("a.csv"), "sku;price;since\na;1.234;01/02/2024\nb;2,50;13/02/2024");
        assertThat(Runs.read(Staging.of("input", Csv.read(file))
                                .read(Product.class, "SELECT * FROM input WHERE sku = 'a'"))
                        .items())
                .containsExactly(new Product("a", new BigDecimal("1234"), LocalDate.of(2024, 2, 1)));
    }

    @Test
    void stagingKeepsGapsAndRefusesToGuessWhereTheyMixWithNulls() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE)) {
            database.execute(
                    "CREATE TABLE t (id integer PRIMARY KEY, a varchar(9), b varchar(9) DEFAULT 'default')",
                    "INSERT INTO t VALUES (1, 'old', 'old'), (2, 'old', 'old'), (3, 'old', 'old')");
            Path file = Files.writeString(folder.resolve("in.jsonl"), """
                    {"id":1,"x":"new","b":"new"}
                    {"id":2,"b":"new"}
                    {"id":3,"x":"new","b":null}
                    {"id":4,"x":"new"}
                    """);
            Function<String, Result> load = sql -> DataflowBuilder.from(Staging.of("input", JsonLines.read(file))
                            .change("input", row -> row)
                            .read(sql))
                    .writer(Jdbc.upsert(database, "t", "id"))
                    .run();

            Result result = load.apply("SELECT id, x AS a, b FROM (SELECT * FROM input) ORDER BY id");
            assertThat(rows(database)).isEqualTo("[[1, new, new], [2, old, new], [3, old, old]]");
            assertThat(result.rejections())
                    .hasSize(2)
                    .allMatch(it -> it.reason().contains("coalesce(b, NULL) AS b"));

            assertThat(load.apply("SELECT id, coalesce(b, NULL) AS b FROM input")
                            .rejected())
                    .isZero();
            assertThat(rows(database)).isEqualTo("[[1, new, new], [2, old, new], [3, old, null], [4, null, null]]");
        }
    }

    @Test
    void aLateKeyIsKept() {
        Reader<Row> objects = JsonLines.read(source("{\"a\":1}\n".repeat(3_000) + "{\"a\":2,\"late\":3}\n"));
        assertThat(Runs.read(Staging.of("t", objects).read("SELECT * FROM t WHERE a = 2"))
                        .texts())
                .containsExactly("{a=2, late=3}");
    }

    @Test
    void aCorrectedItemGoesThroughTheSql() {
        Supplier<Reader<Row>> joined = () -> Staging.of("orders", Csv.read(source(ORDERS), Line.class))
                .stage("names", csv("sku,name\na,Tea\nb,Jam\nbroken\n"))
                .sql("CREATE INDEX by_sku ON names (sku); UPDATE names SET name = name || '!'")
                .change("orders", row -> row.with("twice", ((BigDecimal) row.get("n")).multiply(BigDecimal.valueOf(2))))
                .read("SELECT name, twice FROM orders LEFT JOIN names ON orders.sku = names.sku ORDER BY 1");

        assertThat(replayed(joined, item -> item.replace('x', '3')))
                .containsExactly("{name=Tea!, twice=2468}", "{name=Jam!, twice=6}", "Only items of the first table");
    }

    @Test
    void anItemThatAChangeRejectedRepeatsNothingBeforeIt() {
        Supplier<Reader<Row>> changed = () -> Staging.of("t", csv("sku,n\na,x\nb,2\nc,x!\n"))
                .sql("UPDATE t SET sku = sku || '1'")
                .change("t", row -> row.with("sku", row.text("sku") + "2"))
                .change("t", row -> row.with("n", Long.valueOf(row.text("n"))))
                .read("SELECT * FROM t");

        assertThat(replayed(changed, item -> item.replace('x', '3')))
                .containsExactly("{sku=a12, n=3}", "NumberFormatException: For input string: \"3!\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT round(sum(n)) FROM t",
                "SELECT DISTINCT sku FROM t",
                "SELECT * FROM t ORDER BY n LIMIT 1",
                "SELECT * FROM t WHERE n IN (SELECT n FROM t)",
                "SELECT * FROM (SELECT 'b' AS sku) LEFT JOIN t USING (sku)",
                "CREATE VIEW v AS SELECT * FROM t; SELECT * FROM v"
            })
    void sqlThatLooksAcrossRowsIsNotReplayed(String sql) {
        assertThat(replayed(
                        () -> Staging.of("t", Csv.read(source(ORDERS), Line.class))
                                .read(sql),
                        item -> item.replace('x', '3')))
                .containsExactly(
                        "What staging makes of this item may depend on other rows of 't'",
                        "What staging makes of this item may depend on other rows of 't'");
    }

    /** What the replay writes, and then the first clause of each reason that it gives. */
    private static List<String> replayed(Supplier<Reader<Row>> reader, UnaryOperator<String> correct) {
        RecordingJournal journal = new RecordingJournal();
        List<Rejection> rejections = DataflowBuilder.from(reader.get())
                .writer(row -> {})
                .build()
                .run(RunOptions.defaults().withJournal(journal))
                .rejections();
        List<String> outcomes = new ArrayList<>();
        Result result;
        try {
            result = DataflowBuilder.from(reader.get())
                    .writer(row -> outcomes.add(row.toString()))
                    .build()
                    .replaying(rejections.stream()
                            .map(it -> it.withItem(correct.apply(it.item())))
                            .iterator())
                    .run(RunOptions.defaults().withJournal(journal.forReplay()));
        } catch (RunFailedException allRejected) {
            assertThat(allRejected).hasMessageContaining("Every item was rejected");
            result = allRejected.result();
        }
        result.rejections().forEach(it -> outcomes.add(it.reason().split(",", -1)[0]));
        return outcomes;
    }

    private static Reader<Row> csv(String text) {
        return Csv.read(source(text));
    }

    private static FileSource source(String text) {
        return FileSource.of("in.csv", new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static String rows(TestDatabase database) {
        return database.query("SELECT * FROM t ORDER BY id").toString();
    }
}
