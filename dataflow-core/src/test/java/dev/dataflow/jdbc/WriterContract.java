package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rejected;
import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every way of writing must do alike. Sizes of 3 and of 200 take different ways on some databases. */
abstract class WriterContract extends DatabaseContract {
    static final String PRODUCTS = "id INT PRIMARY KEY, name VARCHAR(10) NOT NULL, stock INT CHECK (stock >= 0)";

    record Product(int id, String name, Integer stock) {}

    public static final class Bean {
        public int getId() {
            return 3;
        }

        public String getName() {
            return "bean";
        }
    }

    @Test
    void takesRowsRecordsBeansAndMapsInOneRun() {
        String table = table(PRODUCTS);
        write(
                List.of(
                        rows("Stock,NAME,extra,Id", "5,row,x,1").get(0),
                        new Product(2, "record", null),
                        new Bean(),
                        Map.of("id", 4, "name", "map")),
                Jdbc.insert(source, table));
        assertThat(content(table)).containsExactly("1,row,5", "2,record,", "3,bean,", "4,map,");
    }

    @Test
    void aRefusedRowCostsOnlyItself() {
        String table = table(PRODUCTS);
        Map<Integer, String> bad = Map.of(
                1,
                "x,a,1",
                700,
                "700,a,-1",
                701,
                "5,again,1",
                1500,
                "1500,,1",
                1501,
                "1501,elevenchars,1",
                3000,
                "3000,a,1.5");
        Result result =
                write(rows("id,name,stock", 3000, i -> bad.getOrDefault(i, i + ",a,1")), Jdbc.insert(source, table));

        assertThat(rejected(result))
                .containsExactlyInAnyOrderElementsOf(
                        bad.keySet().stream().map(Long::valueOf).toList());
        assertThat(result.rejections())
                .allSatisfy(rejection -> assertThat(rejection.reason())
                        .hasLineCount(1)
                        .hasSizeBetween(15, 250)
                        .doesNotContain("INSERT INTO"));
        assertThat(db.count(table)).isEqualTo(result.written()).isEqualTo(2994);
        assertThat(db.value("SELECT name FROM %s WHERE id = 5".formatted(table)))
                .isEqualTo("a");
    }

    @Test
    void everyModeGivesWhatOneStatementForEachRowWould() {
        Random random = new Random(7);
        List<Row> rows =
                rows("id,name,stock", 400, i -> "%d,n%d,%d".formatted(random.nextInt(300), i, random.nextInt(20) - 1));
        Map<Integer, String> first = new TreeMap<>();
        Map<Integer, String> last = new TreeMap<>();
        List<Long> negative = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            String line = row.text("id") + "," + row.text("name") + "," + row.text("stock");
            if (line.endsWith("-1")) {
                negative.add(i + 1L);
            } else {
                first.putIfAbsent(Integer.valueOf(row.text("id")), line);
                last.put(Integer.valueOf(row.text("id")), line);
            }
        }
        String inserted = table(PRODUCTS);
        String ignored = table(PRODUCTS);
        String upserted = table(PRODUCTS);
        String twoKeys = table(PRODUCTS + ", UNIQUE (name)");

        assertThat(write(rows, Jdbc.insert(source, inserted)).written()).isEqualTo(first.size());
        write(rows, Jdbc.insertIgnore(source, ignored));
        assertThat(rejected(write(rows, Jdbc.upsert(source, upserted, "id")))).isEqualTo(negative);

        assertThat(rejected(write(rows, Jdbc.upsert(source, twoKeys, "id")))).isEqualTo(negative);

        assertThat(content(twoKeys)).containsExactlyElementsOf(last.values());
        assertThat(content(inserted)).containsExactlyElementsOf(first.values());
        assertThat(content(ignored)).containsExactlyElementsOf(first.values());
        assertThat(content(upserted)).containsExactlyElementsOf(last.values());
    }

    @Test
    void aRowThatOnlyARefusedRowStoodInTheWayOfIsWritten() {
        String parent = table("id INT PRIMARY KEY");
        String table =
                table("id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES %s (id)".formatted(parent));
        db.execute("INSERT INTO %s VALUES (1)".formatted(parent));
        assertThat(rejected(write(rows("id,parent", "1,9", "1,1", "2,1"), Jdbc.insert(source, table))))
                .containsExactly(1L);
        assertThat(content(table)).containsExactly("1,1", "2,1");
    }

    /** A fraction of a second that the coarsest timestamp does not hold. */
    String tooFine() {
        return ".5";
    }

    @Test
    void rejectsWhatWouldBeCutShortOrRounded() {
        String table = table("id INT, code VARCHAR(3), price DECIMAL(5,2), seen " + timestamp(0));
        Result result = write(
                rows(
                        "id,code,price,seen",
                        "1,äöü,999.990,2024-03-10 02:30:00",
                        "2,abcd,,",
                        "3,abc ,,",
                        "4,,1.005,",
                        "5,,1000,",
                        "6,,,2024-01-01 10:00:00" + tooFine(),
                        "7.5,,,",
                        "8,a\uD800,,",
                        "9,,1e-900,"),
                Jdbc.insert(source, table));
        assertThat(rejected(result)).containsExactly(2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
        assertThat(result.rejections().get(2).reason())
                .containsIgnoringCase("Column 'price': '1.005' has more than 2 decimal places");
        assertThat(Flows.lines(db, "SELECT code, price FROM %s WHERE seen = %s".formatted(table, skippedTime())))
                .containsExactly("äöü,999.99");
    }

    @Test
    void aNulIsStoredOrRejectsItsRow() {
        String table = table("id INT, name VARCHAR(9)");
        Result result = write(rows("id,name", "1,a", "2,a\0b", "3,c"), Jdbc.insert(source, table));
        if (kind() == TestDatabase.Kind.POSTGRES) {
            assertThat(result.rejections())
                    .singleElement()
                    .satisfies(rejection ->
                            assertThat(rejection.reason()).contains("NUL").doesNotContain("\0"));
            assertThat(content(table)).containsExactly("1,a", "3,c");
        } else {
            assertThat(content(table)).containsExactly("1,a", "2,a\0b", "3,c");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 200})
    void anUpsertLeavesAloneWhatTheInputLacks(int size) {
        String table = table(PRODUCTS);
        write(rows("id,name,stock", size, i -> i + ",old,1"), Jdbc.insert(source, table));
        Result result =
                write(rows("id,stock", size + 2, i -> i > size + 1 ? ",2" : i + ",2"), Jdbc.upsert(source, table));

        assertThat(rejected(result)).containsExactly(size + 1L, size + 2L);
        assertThat(content(table)).hasSize(size).allMatch(line -> line.endsWith(",old,2"));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 200})
    void anUpsertChangesOnlyTheChosenColumnsEvenByCaseAlone(int size) {
        String table = table(PRODUCTS);
        db.execute("INSERT INTO %s VALUES (1, 'new', 1)".formatted(table));
        write(
                rows("id,name,stock", size, i -> i + ",NEW,2"),
                Jdbc.upsert(source, table, "ID").updating("Name"));
        assertThat(content(table)).hasSize(size).startsWith("1,NEW,1", "2,NEW,2");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 200})
    void anUpsertNeverChangesARowThroughAnotherUniqueKey(int size) {
        String table = table("id INT PRIMARY KEY, mail VARCHAR(20) UNIQUE, name VARCHAR(9)");
        db.execute("INSERT INTO %s VALUES (0, 'm2', 'owner')".formatted(table));
        Result result =
                write(rows("id,mail,name", size, i -> i + ",m" + i + ",other"), Jdbc.upsert(source, table, "id"));
        assertThat(rejected(result)).containsExactly(2L);
        assertThat(content(table)).hasSize(size).startsWith("0,m2,owner", "1,m1,other", "3,m3,other");
    }

    @Test
    void quotesNamesAndFindsThemInAnyCase() {
        db.execute("CREATE TABLE %s (%s INT PRIMARY KEY, %s VARCHAR(9))"
                .formatted(quoted("Order Lines"), quoted("select"), quoted("50% \"off\"?")));
        write(rows("select,50% \"off\"?", "1,a"), Jdbc.insert(source, "order lines"));
        write(rows("select,50% \"off\"?", 50, i -> i + ",b"), Jdbc.upsert(source, schema() + ".\"Order Lines\""));
        assertThat(content(quoted("Order Lines"))).hasSize(50).startsWith("1,b");
        assertThat(Flows.read(Jdbc.read(source, "ORDER LINES"))).hasSize(50);
    }

    @Test
    void mapsByPosition() {
        String table = table(PRODUCTS);
        write(rows("a,b", "1,one"), Jdbc.insert(source, table).byPosition());
        assertThat(content(table)).containsExactly("1,one,");
        assertThatThrownBy(() -> write(
                        rows("a,b,c,d", "2,two,3,4"), Jdbc.insert(source, table).byPosition()))
                .hasMessageContaining("The source has 4 columns");
    }

    @Test
    void aDryRunChecksValuesAndWritesNothing() {
        String table = table("id INT PRIMARY KEY, amount DECIMAL(5,2) NOT NULL");
        String missing = newName();
        List<Row> rows = rows("id,amount", "1,1", "2,abc", "3,", "4,1.005");

        Result result = DataflowBuilder.from(rows)
                .writer(Jdbc.upsert(source, missing, "id").creatingTable())
                .writer(Jdbc.upsert(source, table))
                .build()
                .run(RunOptions.defaults().withDryRun());

        assertThat(rejected(result)).containsExactly(2L, 3L, 4L);
        assertThat(result.written()).isZero();
        assertThat(result.notices())
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("would be created, with the columns [id, amount]"),
                        notice -> assertThat(notice).startsWith("Dry run: 1 item would be written"));
        assertThat(db.count(table)).isZero();
        assertThatThrownBy(() -> write(rows, Jdbc.insert(source, missing))).hasMessageContaining("does not exist");
    }

    @Test
    void aColumnWithNoPlaceBesideOneThatNothingFillsFailsEveryMode() {
        String table = table("sku VARCHAR(9) PRIMARY KEY, price DECIMAL(5,0) DEFAULT NULL, stock INT DEFAULT 7");
        List<Row> rows = rows("sku,Preis (netto)", "a,2");

        for (Writer<Object> writer : List.of(
                Jdbc.insert(source, table),
                Jdbc.upsert(source, table),
                Jdbc.insertIgnore(source, table),
                Jdbc.replace(source, table))) {
            assertThatThrownBy(() -> write(rows, writer))
                    .hasMessageMatching("(?i).*\\[Preis \\(netto\\)].*its columns \\[price]\\..*'columns'.*'ignore'.*");
        }
        assertThat(db.count(table)).isZero();

        Result result = write(rows, Jdbc.upsert(source, table).columns(Map.of("price", "Preis (netto)")));
        assertThat(content(table)).containsExactly("a,2,7");
        assertThat(result.notices()).isEmpty();
        write(
                rows("sku,Preis,x", "b,3,y"),
                Jdbc.replace(source, table).columns(Map.of("price", "Preis")).ignoring("x"));
        assertThat(content(table)).containsExactly("b,3,7");
    }

    @Test
    void createsAMissingTable() {
        List<Row> rows = rows("Code,Unit Price", "007,1.50", "a,2", "A,3", "007,4");
        write(rows, Jdbc.upsert(source, "made", "code").creatingTable());
        write(rows, Jdbc.upsert(source, "made", "code").creatingTable());
        assertThat(content(quoted("made"))).containsExactlyInAnyOrder("007,4", "a,2", "A,3");

        record Typed(int id, BigDecimal price, LocalDate day, Instant seen, boolean sold, UUID token, Long none) {}
        Typed item = new Typed(
                1,
                new BigDecimal("1.25"),
                LocalDate.of(2024, 2, 29),
                Instant.parse("2024-11-03T05:30:00.123456Z"),
                true,
                new UUID(1, 2),
                null);
        write(List.of(item), Jdbc.insert(source, "typed").creatingTable());
        assertThat(Flows.read(Jdbc.read(source, "typed", Typed.class)))
                .usingRecursiveComparison()
                .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
                .isEqualTo(List.of(item));
    }

    @Test
    void saysWhatIsMissingBeforeAnyWrite() {
        String table = table(PRODUCTS);
        assertThatThrownBy(() -> write(rows("id", "1"), Jdbc.insert(source, "nowhere")))
                .hasMessageStartingWith("The table 'nowhere' does not exist.");
        assertThatThrownBy(() -> write(rows("id", "1"), Jdbc.insert(source, table)))
                .hasMessageMatching("(?i)The source has no column for \\[name] of the table.*");
        assertThatThrownBy(() -> write(rows("id,name", "1,a"), Jdbc.upsert(source, table, "name")))
                .hasMessageContaining("no primary key or unique constraint on");
        assertThatThrownBy(() -> write(rows("id,name", "1,a"), Jdbc.upsert(source, table, "sku")))
                .hasMessageContaining("has no column 'sku'");
        assertThatThrownBy(() -> write(rows("name", "a"), Jdbc.upsert(source, table)))
                .hasMessageMatching("(?i).*no column for \\[id].*");
        assertThat(db.count(table)).isZero();
    }

    @Test
    void declaresWhatHoldsAfterACrash() {
        String table = table(PRODUCTS);
        assertThat(guarantee(Jdbc.insert(source, table), source)).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(guarantee(Jdbc.insert(source, table), null)).isEqualTo(Guarantee.NEVER_RERUN);
        assertThat(guarantee(Jdbc.upsert(source, table), null)).isEqualTo(Guarantee.AT_LEAST_ONCE);
    }

    Guarantee guarantee(Writer<Object> writer, DataSource store) {
        String from = table(PRODUCTS);
        db.execute("INSERT INTO %s VALUES (%s, 'a', 1)".formatted(from, from.substring(1)));
        RecordingJournal journal = new RecordingJournal(store);
        DataflowBuilder.from(Jdbc.read(source, from))
                .writer(writer)
                .build()
                .run(RunOptions.defaults().withJournal(journal));
        return journal.last().guarantee();
    }

    @Test
    void replacesAllOrNothing() throws SQLException {
        String table = table(PRODUCTS);
        write(rows("id,name", 4, i -> i + ",old"), Jdbc.insert(source, table));
        List<Row> withDuplicate = rows("id,name", "1,new", "1,again", "2,new");

        assertThatThrownBy(() -> write(withDuplicate, Jdbc.replace(source, table)))
                .hasMessageContaining("1 of the items were rejected");
        assertThatThrownBy(() -> write(rows("id,name"), Jdbc.replace(source, table)))
                .hasMessageContaining("no row");
        assertThatThrownBy(() -> write(rows("id,name", "1,new"), Jdbc.replace(source, table)))
                .hasMessageContaining("from 4 rows to 1");
        assertThatThrownBy(() -> DataflowBuilder.from(withDuplicate)
                        .writer(Jdbc.replace(source, table))
                        .build()
                        .run(RunOptions.defaults().withLimit(2)))
                .hasMessageContaining("limited run");
        assertThatThrownBy(() -> DataflowBuilder.from(rows("id,name", 5, i -> i + ",new"))
                        .step(row -> failAt(5, row))
                        .batchSize(2)
                        .writer(Jdbc.replace(source, table))
                        .run())
                .hasMessageContaining("broke");
        assertThat(content(table)).hasSize(4).allMatch(line -> line.contains("old"));

        write(withDuplicate, Jdbc.replace(source, table).allowingRejections());
        assertThat(content(table)).containsExactly("1,new,", "2,new,");
        write(rows("id,name"), Jdbc.replace(source, table).allowingEmpty());
        assertThat(content(table)).isEmpty();
        assertThat(new DatabaseAccess(source)
                        .<List<TableName>>look(
                                (connection, dialect) -> dialect.catalog().tables(connection, null)))
                .noneMatch(name -> name.table().startsWith("dataflow_stage"));
    }

    @Test
    void aReplacementKeepsTheDefaultsOfColumnsThatARowLacks() {
        String table = table("id INT PRIMARY KEY, stock INT DEFAULT 7");
        write(List.of(Map.of("id", 1), Map.of("id", 2, "stock", 3)), Jdbc.replace(source, table));
        assertThat(content(table)).containsExactly("1,7", "2,3");
    }

    static Row failAt(int id, Row row) {
        if (String.valueOf(row.get(0)).equals(String.valueOf(id))) {
            throw new DataflowException("It broke.");
        }
        return row;
    }

    @Test
    void doesNotReplaceATableWhoseDeletionCascades() {
        String table = table(PRODUCTS);
        String child = table("id INT, FOREIGN KEY (id) REFERENCES %s (id) ON DELETE CASCADE".formatted(table));
        assertThatThrownBy(() -> write(rows("id,name", "1,a"), Jdbc.replace(source, table)))
                .hasMessageMatching("(?i).*would delete or change rows of \\[" + child + "].*");
    }

    @Test
    void aCallersOwnStatementsAreRolledBackAndHalved() {
        String table = table(PRODUCTS);
        AtomicInteger calls = new AtomicInteger();
        Writer<Integer> writer = Jdbc.transactional(source, (connection, ids) -> {
            calls.incrementAndGet();
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO %s VALUES (?, 'a', ?)".formatted(table))) {
                for (int id : ids) {
                    insert.setInt(1, id);
                    insert.setInt(2, id == 600 ? -1 : 1);
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        });
        Result result = DataflowBuilder.from(IntStream.rangeClosed(1, 1000).boxed())
                .batchSize(1000)
                .writer(writer)
                .run();

        assertThat(rejected(result)).containsExactly(600L);
        assertThat(db.count(table)).isEqualTo(999);
        assertThat(calls.get()).isLessThan(25);
    }
}
