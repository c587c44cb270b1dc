package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class ConnectorsTest {
    @TempDir
    Path folder;

    private final Bench bench = new Bench();
    private JdbcTemplate database;

    @BeforeEach
    void connect() {
        DataSource shop = new DriverManagerDataSource("jdbc:sqlite:" + folder.resolve("shop.db") + "?journal_mode=WAL");
        database = new JdbcTemplate(shop);
        bench.with("DIR", folder).beans.registerSingleton("shop", shop);
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(folder.resolve(file), text);
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file));
    }

    @Test
    void renamedColumnsKeepTheirSpellingAndTheirTitles() throws IOException {
        write("in.csv", "sku;Preis (netto)\na;1.250\nb;999,50\nc;teuer\n");
        database.execute("CREATE TABLE prices (sku TEXT PRIMARY KEY, price DECIMAL(10, 2))");

        Result result = bench.run("""
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  named: {type: rename, rename: {columns: {price: Preis (netto)}}}
                  table: {type: jdbc, jdbc: {connection: shop, table: prices}}
                """);

        assertThat(database.queryForList("SELECT price FROM prices ORDER BY sku", Double.class))
                .containsExactly(1250.0, 999.5);
        assertThat(result.rejections().get(0).reason()).isEqualTo("Column 'Preis (netto)': 'teuer' is not a number.");
    }

    @Test
    void aFilesSpellingOfNumbersHoldsThroughFiltersAndMaps() throws IOException {
        write("in.csv", "SKU;Unit price\na;1.250\nb;999,50\nc;2.000,25\n");
        database.execute("CREATE TABLE prices (sku TEXT PRIMARY KEY, price DECIMAL(10, 2))");

        bench.run("""
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  dear: {type: filter, filter: {expression: "{{ in.Unit price }} > 1000"}}
                  named: {type: map, map: {fields: {sku: "{{ in.SKU }}", price: "{{ in.Unit price }}"}}}
                  table: {type: jdbc, jdbc: {connection: shop, table: prices, key: sku}}
                  copy: {type: file, file: {path: "${DIR}/out.jsonl", fields: {id: "{{ in.SKU }}"}}}
                """);

        assertThat(database.queryForList("SELECT price FROM prices ORDER BY sku", Double.class))
                .containsExactly(1250.0, 2000.25);
        assertThat(lines("out.jsonl")).containsExactly("{\"id\":\"a\"}", "{\"id\":\"c\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"insert", "upsert", "insert_ignore", "replace"})
    void columnsInDoubtAreMappedOrIgnored(String mode) throws IOException {
        write("in.csv", "sku,Preis (netto),note\na,2,new\n");
        database.execute("CREATE TABLE prices (sku TEXT PRIMARY KEY, price INTEGER)");
        String yaml = """
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  table: {type: jdbc, jdbc: {connection: shop, table: prices, mode: %s%s}}
                """;

        assertThatThrownBy(() -> bench.run(yaml.formatted(mode, ""))).hasMessageContainingAll("Preis (netto)", "price");
        Result result = bench.run(yaml.formatted(mode, ", columns: {price: Preis (netto)}, ignore: note"));

        assertThat(database.queryForList("SELECT price FROM prices", Integer.class))
                .containsExactly(2);
        assertThat(result.notices()).isEmpty();
    }

    @Test
    void aTimeWithoutAnOffsetIsInTheTablesZone() throws IOException {
        write("in.csv", "id,at\n1,2026-07-15 10:30\n");
        try (TestDatabase events = TestDatabase.create(TestDatabase.Kind.POSTGRES)) {
            events.execute("CREATE TABLE events (id int, at timestamptz)");
            bench.beans.registerSingleton("events", events);

            bench.run("""
                    handlers:
                      in: {type: file, file: {path: "${DIR}/in.csv"}}
                      table: {type: jdbc, jdbc: {connection: events, table: events, zone: Europe/Berlin}}
                    """);

            assertThat(events.value("SELECT at AT TIME ZONE 'UTC' FROM events")).isEqualTo("2026-07-15 08:30:00");
        }
    }

    @Test
    void aFileIsReadAndWrittenWithTheOptionsThatAreGiven() throws IOException {
        write("in.dat", "title,size\n\"Heroes,NULL\nRemix,12\"\n");

        bench.run("""
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.dat", format: csv, quote: none, nulls: ["NULL"]}}
                  out: {type: file, file: {path: "${DIR}/out.dat", format: jsonl}}
                  german: {type: file, file: {path: "${DIR}/de.csv", delimiter: ";", locale: de-DE, fields: {n: 1, price: 1.35}}}
                """);

        assertThat(lines("out.dat")).hasSize(2).startsWith("{\"title\":\"\\\"Heroes\",\"size\":null}");
        assertThat(lines("de.csv")).containsExactly("n;price", "1;1,35", "1;1,35");
    }

    @Test
    void theLimitOfRejectionsInARowCanBeRaised() throws IOException {
        write("in.csv", "id,n\n1,5\n" + "2,many\n".repeat(150));
        String yaml = """
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  some: {type: filter, filter: {expression: "{{ in.n }} > 1"}}
                """;

        assertThatThrownBy(() -> bench.run(yaml)).hasMessageContaining("in a row");
        assertThat(bench.run(yaml + "engine: {max_rejections_in_a_row: 200}").rejected())
                .isEqualTo(150);
    }

    @Test
    void aFileOfNoRowsHasTheColumnsThatItWouldHaveHad() throws IOException {
        write("in.csv", "a,b\n1,2\n");
        String start = """
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  none: {type: filter, filter: {expression: "false"}}
                """;

        bench.run(start + "  out: {type: file, file: {path: '${DIR}/out.csv'}}");

        bench.run(start + "  m: {type: map, map: {fields: {x: 1}}}\n  out: {type: file, file: {path: '${DIR}/x.csv'}}");
        bench.run(start + "  out: {type: file, file: {path: '${DIR}/y.csv', fields: {y: 1}}}");

        assertThat(lines("out.csv")).containsExactly("a,b");
        assertThat(lines("x.csv")).containsExactly("x");
        assertThat(lines("y.csv")).containsExactly("y");
    }

    @Test
    void sqlJoinsFilesAndAQueryLooksUpEachItemWithBoundValues() throws IOException {
        write("sales.csv", "shop,amount\n1,5\n1,7\n2,1\n");
        write("shops.csv", "id,name\n1,O'Neil\n2,x' OR '1'='1\n");
        database.execute("CREATE TABLE managers AS SELECT 'O''Neil' AS shop, 'o@example.org' AS email");

        Result result = bench.run("""
                handlers:
                  sales: {type: file, file: {path: "${DIR}/sales.csv"}}
                  totals:
                    type: sql
                    sql:
                      query: SELECT name, sum(amount) AS total FROM input JOIN shops ON id = shop GROUP BY 1
                      tables: {shops: {path: "${DIR}/shops.csv"}}
                  manager: {type: jdbc, jdbc: {connection: shop, query: "SELECT email FROM managers WHERE shop = {{ totals.name }}"}}
                  out: {type: file, file: {path: "${DIR}/out.csv", fields: {to: "{{ manager.email }}", total: "{{ totals.total }}"}}}
                """);

        assertThat(lines("out.csv")).containsExactly("to,total", "o@example.org,12");
        assertThat(result.filtered()).isEqualTo(1);
    }

    @Test
    void filtersAndMapsReadEachValueAsItsOwnFileSpellsIt() throws IOException {
        write("in-1.csv", "sku;price\na;1.250\nb;999,50\n");
        write("in-2.csv", "sku;price\nc;1.250\nd;999.50\n");
        database.execute("CREATE TABLE prices (sku TEXT PRIMARY KEY, net DECIMAL(10, 3), fee DECIMAL(10, 3))");

        bench.run("""
                handlers:
                  in: {type: file, file: {path: "${DIR}/in-*.csv"}}
                  cheap: {type: filter, filter: {expression: "{{ in.price }} < 1000"}}
                  table:
                    type: jdbc
                    jdbc: {connection: shop, table: prices, fields: {sku: "{{ in.sku }}", net: "{{ in.price }}", fee: 1.500}}
                """);

        assertThat(database.queryForList("SELECT net FROM prices ORDER BY sku", Double.class))
                .containsExactly(999.5, 1.25, 999.5);
        assertThat(database.queryForList("SELECT DISTINCT fee FROM prices", Double.class))
                .containsExactly(1.5);
    }

    @Test
    void scatteredBadLinesBeforeSqlAreNotRejectionsInARow() throws IOException {
        write("in.csv", "id,n\n" + "1,5\n1,5\n2,5,surplus\n".repeat(150));

        Result result = bench.run("""
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  total: {type: sql, sql: {query: SELECT sum(n) AS n FROM input}}
                  out: {type: file, file: {path: "${DIR}/out.csv"}}
                """);

        assertThat(result.rejected()).isEqualTo(150);
        assertThat(lines("out.csv")).containsExactly("n", "1500");
    }

    @Test
    void theEngineHearsAllThatASourceCanTell() {
        assertThat(Stream.of(SourceReader.class.getMethods()))
                .filteredOn(Method::isDefault)
                .as("methods of Reader that SourceReader does not pass on")
                .isEmpty();
    }

    @Test
    void aRejectedRowIsStoredAsTheFileHadItAndCanBeReplayed() throws IOException {
        write("in.csv", "id,n\n1,5\n2,five\n");
        database.execute("CREATE TABLE counts (id INTEGER PRIMARY KEY, amount INTEGER)");
        String yaml = """
                handlers:
                  in: {type: file, file: {path: "${DIR}/in.csv"}}
                  store: {type: jdbc, jdbc: {connection: shop, table: counts, fields: {id: "{{ in.id }}", amount: "{{ in.n }}"}}}
                """;

        Rejection rejection = bench.run(yaml).rejections().get(0);
        assertThat(List.of(rejection.line(), rejection.stage(), rejection.item()))
                .isEqualTo(List.of(3L, "store", "{\"id\":\"2\",\"n\":\"five\"}"));
        bench.build(yaml)
                .replaying(List.of(rejection.withItem("{\"id\":\"2\",\"n\":\"6\"}"))
                        .iterator())
                .run();

        assertThat(database.queryForList("SELECT amount FROM counts ORDER BY id", Integer.class))
                .containsExactly(5, 6);
    }

    @Test
    void aResultOfAnyReaderCanBeReplayed() {
        String yaml = "handlers: {a: {type: given}, b: {type: map, map: {fields: {x: '{{ a.x }}'}}}, c: {type: keep}}";
        Rejection rejection = bench.given(Map.of("x", 1), Map.of("y", 2))
                .run(yaml)
                .rejections()
                .get(0);

        bench.build(yaml)
                .replaying(List.of(rejection.withItem("{\"x\":2}")).iterator())
                .run();

        assertThat(bench.kept).containsExactly(Row.of(Map.of("x", 1)), Row.of(Map.of("x", 2)));
    }

    @Test
    void aPipelineResumesFromItsCheckpoint() {
        database.execute("CREATE TABLE source (id INTEGER PRIMARY KEY)");
        database.execute("CREATE TABLE target (id INTEGER PRIMARY KEY)");
        database.execute("INSERT INTO source VALUES (1), (2), (3)");
        String yaml = """
                handlers:
                  in: {type: jdbc, jdbc: {connection: shop, query: SELECT id FROM source, order_by: id}}
                  out: {type: jdbc, jdbc: {connection: shop, table: target, key: id}}
                """;
        RecordingJournal journal = new RecordingJournal();
        bench.build(yaml).run(RunOptions.defaults().withJournal(journal).withLimit(2));
        database.execute("DELETE FROM target");

        bench.build(yaml).run(RunOptions.defaults().withJournal(journal));

        assertThat(database.queryForList("SELECT id FROM target", Integer.class))
                .containsExactly(3);
    }
}
