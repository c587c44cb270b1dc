package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Lookups, constants and children in YAML, and the cache of a query for each item. */
class RelatedTablesTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRES);

    private final AtomicInteger connections = new AtomicInteger();
    private final Bench bench = new Bench();

    @TempDir
    Path folder;

    @BeforeEach
    void fill() {
        bench.beans.registerSingleton("shop", new DelegatingDataSource(database) {
            @Override
            public Connection getConnection() throws SQLException {
                connections.incrementAndGet();
                return super.getConnection();
            }
        });
        database.execute(
                "CREATE TABLE products (id serial PRIMARY KEY, sku text UNIQUE, name text)",
                "INSERT INTO products (sku, name) VALUES ('x', 'Ex')");
    }

    private Result run(String name, String content, String handlers) throws IOException {
        bench.with("FILE", Files.writeString(folder.resolve(name), content));
        return bench.run("handlers:\n  in: {type: file, file: {path: '${FILE}'}}\n" + handlers.indent(2));
    }

    @Test
    void childrenHaveOptionsOfTheirOwnToAnyDepth() throws IOException {
        database.execute(
                "CREATE TABLE orders (id serial PRIMARY KEY, no text UNIQUE, job bigint, day date, rate numeric, note text DEFAULT 'none', at timestamptz)",
                "CREATE TABLE items (id serial PRIMARY KEY, head int, pos int, product int REFERENCES products, UNIQUE (head, pos))",
                "CREATE TABLE tags (item int REFERENCES items, value text)");

        Result result = run("in.json", """
                [{"no": "A", "lines": [{"pos": 1, "sku": "x", "tags": ["red"]}, {"pos": 2, "sku": "y", "tags": ["big"]}]}]""", """
                out:
                  type: jdbc
                  jdbc:
                    connection: shop
                    table: orders
                    key: no
                    set: {job: "{job}", day: "{{ slot.date }}", rate: 1.500, note: null}
                    touch: at
                    children:
                      lines:
                        table: items
                        key: pos
                        child_of: head
                        lookups: {product: {from: sku, by: sku, unknown: null}}
                        children: {tags: tags}
                """);

        assertThat(result.rejections()).isEmpty();
        assertThat(database.query("""
                SELECT concat_ws(' ', no, job, rate, note, pos, product, value) FROM orders o JOIN items i ON head = o.id JOIN tags ON item = i.id
                WHERE at IS NOT NULL AND day IS NOT NULL ORDER BY pos""")).containsExactly(List.of("A 0 1.500 1 1 red"), List.of("A 0 1.500 2 big"));
    }

    @Test
    void aGroupIsWrittenWithItsLinesAndALookupEnrichesThem() throws IOException {
        database.execute(
                "CREATE TABLE orders (id serial PRIMARY KEY, no text UNIQUE)",
                "CREATE TABLE items (head int REFERENCES orders, sku text, label text)");

        Result result = run("in.csv", "no,sku\nA,x\nA,x\nB,x\nB,y\nC,x\n", """
                named: {type: lookup, lookup: {connection: shop, table: products, from: sku, by: sku, columns: {label: name}}}
                orders: {type: group, group: {by: no}}
                out: {type: jdbc, jdbc: {connection: shop, table: orders, key: no, children: {lines: items}}}
                """);

        assertThat(database.query("SELECT no || label FROM orders JOIN items ON head = id ORDER BY 1"))
                .containsExactly(List.of("AEx"), List.of("AEx"), List.of("CEx"));
        assertThat(result.rejections()).hasSize(2).last().satisfies(rejection -> {
            assertThat(rejection.stage()).isEqualTo("named");
            assertThat(rejection.reason()).isEqualTo("Column 'sku': 'y' is the sku of no row of the table 'products'.");
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            jdbc   | table: t, children: {a: {table: c, lookups: {x: {from: a}}}} | one title of the source in 'from'
            jdbc   | table: t, children: {a: {key: k}}                            | 'table' is missing
            jdbc   | table: t, children: {a: {table: c, mode: insert}}            | Unknown key 'mode'
            jdbc   | table: t, set: {a: "{jobs}"}                                 | Use {job}
            jdbc   | table: t, set: {a: "{{ a.x }}"}                              | is the same for every item
            jdbc   | table: t, mode: replace, touch: at                           | takes no 'touch'
            lookup | table: t, from: a, by: a, columns: {a: b}, unknown: create   | into its 'lookups'
            lookup | table: t, from: a, by: a                                     | 'columns' needs
            """)
    void aMistakeIsFoundByTheCheck(String type, String settings, String message) {
        assertThat(bench.problems("handlers: {a: {type: given}, b: {type: %s, %<s: {%s}}}".formatted(type, settings)))
                .singleElement()
                .asString()
                .contains(message);
    }

    private static String query(String sql) {
        return "q: {type: jdbc, jdbc: {connection: shop, query: \"%s\"}}\n".formatted(sql);
    }

    @Test
    void aQueryIsNotRepeatedForTheSameValues() throws IOException {
        run(
                "in.csv",
                "sku\n" + "x\ny\n".repeat(200),
                query("SELECT upper(name) AS name FROM products WHERE sku = {{ in.sku }}") + "out: {type: keep}");

        assertThat(bench.kept).hasSize(200).containsOnly(Row.of(Map.of("name", "EX")));
        assertThat(connections.get()).isLessThan(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT nextval('numbers') AS n", "SELECT n FROM next_number"})
    void aQueryThatMayGiveAnotherResultIsRepeated(String sql) throws IOException {
        database.execute("CREATE SEQUENCE numbers", "CREATE VIEW next_number AS SELECT nextval('numbers') AS n");

        run("in.csv", "sku\nx\nx\nx\n", query(sql) + "out: {type: keep}");

        assertThat(bench.kept).hasSize(3).doesNotHaveDuplicates();
    }

    @Test
    void aQuerySeesWhatAStepOrAWriterHasWritten() throws IOException {
        String count = query("SELECT count(*) AS n FROM products");
        String insert = "INSERT INTO products (name) VALUES ('new')";
        bench.type(
                "add",
                new Handler.Steps((flow, name, job) -> flow.step(item -> {
                    database.execute(insert);
                    return item;
                })));
        bench.type("single", new Handler.Sink((name, job) -> new Writer<>() {
            @Override
            public void write(Item item) {
                database.execute(insert);
            }

            @Override
            public WriterTraits<Item> traits() throws Exception {
                return Writer.super.traits().withBatchSize(1);
            }
        }));

        run("in.csv", "sku\nx\nx\nx\n", count + "add: {type: add}\nout: {type: keep}");
        run("in.csv", "sku\nx\nx\nx\n", count + "add: {type: single}\nout: {type: keep}");

        assertThat(bench.kept).map(row -> ((Row) row).get(0)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }
}
