package dev.dataflow.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingTest {
    private static final Header PEOPLE = Header.of("id", "name", "age");

    record Customer(long id, String name) {}

    record Order(long customer, String article) {}

    record Purchases(String first, String last, String articles) {}

    @Test
    void sortsTextAsNumbersWhenAsked() {
        assertThat(all(Staging.of("input", people())
                        .read("SELECT id, name, age FROM input ORDER BY CAST(age AS integer)")))
                .extracting(row -> row.get("id"))
                .containsExactly("3", "1", "4", "5", "2");
    }

    @Test
    void joinsSplitsChangesAndGroups() {
        Reader<Customer> customers = of(new Customer(1, "ada de la Mare"), new Customer(2, "bo"));
        Reader<Order> orders = of(new Order(1, "tea"), new Order(2, "jam"), new Order(1, "oats"), new Order(2, "bag"));

        Reader<Purchases> purchases = Staging.of("customers", customers)
                .stage("orders", orders)
                .sql("DELETE FROM orders WHERE article = ?", "bag")
                .split("customers", "name", " ", "first", "last")
                .change("customers", row -> row.with("first", row.text("first") + "!"))
                .read(Purchases.class, """
                        SELECT first, last, GROUP_CONCAT(article, '|' ORDER BY article) AS articles
                        FROM customers JOIN orders ON customer = id GROUP BY id ORDER BY id""");

        assertThat(all(purchases))
                .containsExactly(new Purchases("ada!", "de la Mare", "oats|tea"), new Purchases("bo!", null, "jam"));
    }

    @Test
    void valuesThatAreOnlySelectedComeBackAsTheyWere() {
        Row row = Header.of("a b", "`\"", "rowid", "d", "e", "f", "g", "h", "i", "j", "k", "l")
                .row(
                        "007",
                        "a\0b 😀",
                        Long.MAX_VALUE,
                        new BigDecimal("19.90"),
                        true,
                        LocalDate.of(2024, 2, 29),
                        LocalDateTime.parse("2024-02-29T01:02:03.000004"),
                        OffsetDateTime.parse("2024-02-29T01:02:03+05:30"),
                        new UUID(1, 2),
                        new byte[] {0, -1},
                        0.1,
                        null);
        assertThat(all(Staging.of("t", of(row)).change("t", same -> same).read("SELECT * FROM t ORDER BY d")))
                .containsExactly(row);
    }

    @Test
    void decimalsCompareAsNumbersAndNoneIsRounded() {
        List<Row> rows = new ArrayList<>();
        Result result = DataflowBuilder.from(Staging.of(
                                "t", of(price("10.5"), price("9"), price("0.12345678901234567890123"), price("100.25")))
                        .read("SELECT price FROM t WHERE price > ? ORDER BY price", new BigDecimal("9.5")))
                .writer(rows::add)
                .run();
        assertThat(rows).extracting(row -> row.text("price")).containsExactly("10.5", "100.25");
        assertThat(result.rejections().get(0).reason()).contains("'price'", "more digits");
    }

    @Test
    void laterRowsMayBringColumnsAndEqualNamesLoseNone() {
        assertThat(all(Staging.of("t", of(Map.of("a", 1), Map.of("b", 2))).read("SELECT a, b, a FROM t")))
                .extracting(Row::toString)
                .containsExactly("{a=1, b=null, a_2=1}", "{a=null, b=2, a_2=null}");
    }

    @Test
    void scatteredRejectionsOfASourceAreAllReported() {
        AtomicInteger count = new AtomicInteger();
        Reader<Row> source = () -> {
            if (count.incrementAndGet() % 2 == 0) {
                throw new RejectedItemException("bad " + count);
            }
            return count.get() > 600 ? null : Row.of(Map.of("n", count.get()));
        };
        Result result = DataflowBuilder.from(Staging.of("t", source).read("SELECT * FROM t"))
                .writer(row -> {})
                .run();
        assertThat(List.of(result.written(), result.rejected())).containsExactly(300L, 300L);
        assertThat(result.rejections().get(0).reason()).isEqualTo("Staged table 't': bad 2");
    }

    @Test
    void onlyRejectionsThatWereInARowInTheSourceCountAsSuch() {
        Result apart = countOf(n -> n % 10 == 0);
        assertThat(List.of(apart.written(), apart.rejected())).containsExactly(1L, 300L);
        assertThatThrownBy(() -> countOf(n -> n > 500 && n <= 600)).hasMessageContaining("100 items in a row");
    }

    private static Result countOf(IntPredicate bad) {
        AtomicInteger count = new AtomicInteger();
        Reader<Row> source = () -> {
            if (bad.test(count.incrementAndGet())) {
                throw new RejectedItemException("bad");
            }
            return count.get() > 3_000 ? null : Row.of(Map.of("n", count.get()));
        };
        return DataflowBuilder.from(Staging.of("t", source).read("SELECT count(*) FROM t"))
                .writer(row -> {})
                .run();
    }

    @Test
    void everyStatementRunsAndAMistypedNameFails() {
        assertThat(all(Staging.of("t", people())
                        .read("DELETE FROM t WHERE name <> 'a;\"'; -- ;\nSELECT count(\"id\") AS n FROM t; /* end */")))
                .containsExactly(Row.of(Map.of("n", 1L)));
        assertThatThrownBy(() -> all(Staging.of("t", people()).read("SELECT \"nmae\" FROM t")))
                .hasMessageContaining("no such column: nmae")
                .hasMessageContaining("t (id, name, age)");
    }

    @Test
    void sqlReachesNoOtherFile(@TempDir Path folder) {
        Path other = folder.resolve("other.db");
        for (String sql : List.of("COMMIT; ATTACH '%s' AS other", "COMMIT; VACUUM INTO '%s'")) {
            assertThatThrownBy(() -> all(
                            Staging.of("t", people()).sql(sql.formatted(other)).read("SELECT 1")))
                    .hasMessageContaining("attached");
        }
        assertThat(other).doesNotExist();
    }

    @Test
    void aSourceWithNothingGivesNothing() {
        assertThat(all(Staging.of("t", of()).read("SELECT a FROM t"))).isEmpty();
    }

    @Test
    void anEndlessQueryCanBeStopped() {
        AtomicInteger asked = new AtomicInteger();
        Result result = DataflowBuilder.from(Staging.of("t", people())
                        .read("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"))
                .writer(row -> {})
                .build()
                .run(RunOptions.defaults().withStopSignal(() -> asked.incrementAndGet() > 8));
        assertThat(result.stopped()).isTrue();
    }

    @Test
    void aTextKeyJoinsANumericOne() {
        assertThat(all(Staging.of("p", people())
                        .stage("o", of(new Order(2, "jam")))
                        .read("SELECT name FROM p JOIN o ON customer = id WHERE customer = ?", "2")))
                .containsExactly(Row.of(Map.of("name", "b")));
    }

    @Test
    void typesThatAppearLateAreKeptToo() {
        Header header = Header.of("flag", "amount", "mixed", "day");
        List<Row> rows = new ArrayList<>(Collections.nCopies(3_000, header.row(null, null, 7L, null)));
        rows.add(header.row(true, new BigDecimal("200000000000000000000000"), "007", LocalDate.of(2030, 1, 31)));

        assertThat(all(Staging.of("t", of(rows.toArray())).read("SELECT * FROM t")))
                .isEqualTo(rows);
    }

    @Test
    void aTableHasUpToTwoThousandColumns() {
        Row widest = wide(2_000);
        assertThat(all(Staging.of("t", of(widest, widest)).read("SELECT * FROM t")))
                .containsExactly(widest, widest);
        assertThatThrownBy(() -> all(Staging.of("t", of(wide(2_001))).read("SELECT * FROM t")))
                .hasMessageContaining("SQLite holds 2,000");
    }

    private static Row wide(int columns) {
        List<String> names = IntStream.range(0, columns).mapToObj(i -> "c" + i).toList();
        return Header.of(names).row(names.toArray());
    }

    private static Row price(String price) {
        return Row.of(Map.of("price", new BigDecimal(price)));
    }

    private static Reader<Row> people() {
        return of(
                PEOPLE.row("1", "a;\"", "22"),
                PEOPLE.row("2", "b", "84"),
                PEOPLE.row("3", "c", "7"),
                PEOPLE.row("4", "d", "45"),
                PEOPLE.row("5", "e", "61"));
    }

    @SafeVarargs
    private static <T> Reader<T> of(T... items) {
        Iterator<T> iterator = List.of(items).iterator();
        return () -> iterator.hasNext() ? iterator.next() : null;
    }

    private static <T> List<T> all(Reader<T> reader) {
        List<T> items = new ArrayList<>();
        DataflowBuilder.from(reader).writer(items::add).run();
        return items;
    }
}
