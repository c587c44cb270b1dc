package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rejected;
import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.RunOptions;
import dev.dataflow.Title;
import dev.dataflow.file.FileSource;
import dev.dataflow.json.JsonLines;
import java.io.ByteArrayInputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Codes that become ids. */
class LookupTest extends OnEngines {
    private static final Lookup CATEGORY =
            Lookup.of("category_id").from("Warengruppe").by("code");

    private void shop(Engine engine) {
        open(
                engine,
                "CREATE TABLE categories (%s, code varchar(10) NOT NULL UNIQUE, name varchar(20))"
                        .formatted(engine.generatedId()),
                "CREATE TABLE products (%s, sku varchar(20) NOT NULL UNIQUE, price int CHECK (price > 0), category_id bigint, FOREIGN KEY (category_id) REFERENCES categories (id))"
                        .formatted(engine.generatedId()),
                "INSERT INTO categories (code) VALUES ('tools'), ('toys')");
    }

    private List<String> stored() {
        return lines("SELECT sku, code FROM products p LEFT JOIN categories c ON c.id = category_id ORDER BY p.id");
    }

    @ParameterizedTest
    @EnumSource
    void theForeignKeyNamesTheParentAndAnUnknownCodeRejectsItsRow(Engine engine) {
        shop(engine);

        Result result = write(
                rows("sku,price,Warengruppe", "a,1,toys", "b,1,food", "c,1,", "d,1,tools", "e,1,far too long a code"),
                Jdbc.upsert(source, "products", "sku").lookingUp("category_id", "Warengruppe", "code"));

        assertThat(stored()).containsExactly("a,toys", "c,", "d,tools");
        assertThat(rejected(result)).containsExactly(2L, 5L);
        assertThat(result.rejections().get(0).reason())
                .containsIgnoringCase("Column 'Warengruppe': 'food' is the code of no row of the table 'categories'.");
        assertThat(result.notices()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void manyCodesTakeAFewStatements(Engine engine) {
        shop(engine);
        write(rows("code", 3_000, n -> "c" + n), Jdbc.insert(source, "categories"));
        AtomicInteger statements = new AtomicInteger();
        DataSource counting = Flows.dataSource(() -> {
            Connection connection = source.getConnection();
            return (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                        if (arguments != null
                                && arguments[0] instanceof String sql
                                && sql.toLowerCase(Locale.ROOT).contains("categories")) {
                            statements.incrementAndGet();
                        }
                        try {
                            return method.invoke(connection, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
        });

        Result result = write(
                rows("sku,price,Warengruppe", 3_000, n -> "s" + n + ",1,c" + (3_001 - n)),
                Jdbc.insert(counting, "products").lookingUp(CATEGORY));

        assertThat(result.rows()).isEqualTo(new RowCounts(3_000, 0, 0, 0));
        assertThat(stored())
                .isEqualTo(IntStream.rangeClosed(1, 3_000)
                        .mapToObj(n -> "s" + n + ",c" + (3_001 - n))
                        .toList());
        assertThat(statements.get()).isBetween(1, 10);
    }

    @ParameterizedTest
    @EnumSource
    void anUnknownCodeMayBecomeNull(Engine engine) {
        shop(engine);

        Result result = write(
                rows("sku,price,Warengruppe", "a,1,toys", "b,1,food"),
                Jdbc.insert(source, "products").lookingUp(CATEGORY.orNull()));

        assertThat(stored()).containsExactly("a,toys", "b,");
        assertThat(result.notices()).singleElement().asString().contains("'food'", "null was written");
    }

    @ParameterizedTest
    @EnumSource
    void aParentIsCreatedOnlyForARowThatIsWritten(Engine engine) {
        shop(engine);

        Result result = write(
                rows(
                        "sku,price,Warengruppe,Titel",
                        "a,1,food,Food",
                        "b,-1,cars,Cars",
                        "c,1,food,Other",
                        "d,1,toys,Toys"),
                Jdbc.upsert(source, "products", "sku").lookingUp(CATEGORY.creating(Map.of("name", "Titel"))));

        assertThat(stored()).containsExactly("a,food", "c,food", "d,toys");
        assertThat(lines("SELECT code, name FROM categories ORDER BY code"))
                .containsExactly("food,Food", "tools,", "toys,");
        assertThat(rejected(result)).containsExactly(2L);
        assertThat(result.rows()).isEqualTo(new RowCounts(3, 0, 0, 0));
    }

    @ParameterizedTest
    @EnumSource
    void aCompositeCodeFillsACompositeKey(Engine engine) {
        open(
                engine,
                "CREATE TABLE regions (country int NOT NULL, num int NOT NULL, tenant int NOT NULL, name varchar(9) NOT NULL, PRIMARY KEY (country, num), UNIQUE (tenant, name))",
                "CREATE TABLE shops (n int PRIMARY KEY, tenant int, r int, c int, FOREIGN KEY (c, r) REFERENCES regions (country, num))");
        write(
                rows("country,num,tenant,name", 100, n -> n % 7 + "," + n + "," + n % 2 + ",r" + n / 2),
                Jdbc.insert(source, "regions"));

        Result result = write(
                rows("n,region", 50, n -> n + ",r" + n),
                Jdbc.insert(source, "shops")
                        .setting("tenant", 1)
                        .lookingUp(Lookup.of("r", "c").from("tenant", "region").by("tenant", "name")));

        assertThat(rejected(result)).containsExactly(50L);
        assertThat(db.count("shops WHERE r = 2 * n + 1 AND c = r % 7")).isEqualTo(49);
    }

    @ParameterizedTest
    @EnumSource
    void aRowMayReferToOneBeforeItInTheSameBatch(Engine engine) {
        open(
                engine,
                "CREATE TABLE nodes (%s, code varchar(9) NOT NULL UNIQUE, parent_id bigint, FOREIGN KEY (parent_id) REFERENCES nodes (id))"
                        .formatted(engine.generatedId()));

        Result result = write(
                rows("code,parent", 60, n -> "n" + n + "," + (n == 1 ? "" : n == 59 ? "n60" : "n" + n / 2)),
                Jdbc.upsert(source, "nodes", "code").lookingUp("parent_id", "parent", "code"));

        assertThat(rejected(result)).containsExactly(59L);
        assertThat(lines("SELECT c.code, p.code FROM nodes c JOIN nodes p ON p.id = c.parent_id"))
                .hasSize(58)
                .contains("n2,n1", "n37,n18", "n60,n30");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aCodeFindsWhatTheCollationDoes(Engine engine) {
        shop(engine);

        write(
                rows("sku,price,Warengruppe", "a,1,TOYS", "b,1,toys", "c,1,Tools", "d,1,😀"),
                Jdbc.insert(source, "products").lookingUp(CATEGORY));

        assertThat(stored()).containsExactly("a,toys", "b,toys", "c,tools");
    }

    @Test
    void aNamedTableNeedsNoForeignKeyAndAnAmbiguousCodeIsRejected() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE people (id int PRIMARY KEY, name text)",
                "INSERT INTO people VALUES (1, 'Ann'), (2, 'Bo'), (3, 'Bo')",
                "CREATE TABLE tasks (title text, owner int)");
        Lookup owner = Lookup.of("owner").from("owner").by("name");

        assertThatThrownBy(() -> write(
                        rows("title,owner", "a,Ann"),
                        Jdbc.insert(source, "tasks").lookingUp(owner)))
                .hasMessageContaining("Name the lookup's table");
        Result result = write(
                rows("title,owner", "a,Ann", "b,Bo"),
                Jdbc.insert(source, "tasks").lookingUp(owner.in("people")));

        assertThat(lines("SELECT * FROM tasks")).containsExactly("a,1");
        assertThat(result.rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("'Bo' is the name of 2 rows");
    }

    @Test
    void aMistypedTitleFailsWithTheNearest() {
        shop(Engine.SQLITE);

        assertThatThrownBy(() -> write(
                        rows("sku,price,Warengruppen", "a,1,toys"),
                        Jdbc.insert(source, "products").lookingUp(CATEGORY)))
                .hasMessageContaining("Did you mean 'Warengruppen'?");
    }

    @Test
    void anObjectThatLacksTheCodeLeavesTheIdAlone() {
        shop(Engine.POSTGRES_15);
        JdbcWriter writer = Jdbc.upsert(source, "products", "sku").lookingUp(CATEGORY);
        write(rows("sku,price,Warengruppe", "a,1,toys", "b,1,toys"), writer);
        String json = "{\"sku\": \"a\", \"price\": 2}\n{\"sku\": \"b\", \"Warengruppe\": null}\n";

        DataflowBuilder.from(JsonLines.read(
                        FileSource.of("a.jsonl", new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)))))
                .writer(writer)
                .run();

        assertThat(stored()).containsExactly("a,toys", "b,");
    }

    @ParameterizedTest
    @EnumSource
    void aDryRunRejectsUnknownCodesAndCreatesNothing(Engine engine) {
        shop(engine);
        List<Row> rows = rows("sku,price,Warengruppe", "a,1,toys", "b,1,food");

        Result rejecting = DataflowBuilder.from(rows("sku,price,Warengruppe", "a,1,toys", "b,1,food", "c,1,😀"))
                .writer(Jdbc.insert(source, "products").lookingUp(CATEGORY))
                .build()
                .run(RunOptions.defaults().withDryRun());
        Result creating = DataflowBuilder.from(rows)
                .writer(Jdbc.insert(source, "products").lookingUp(CATEGORY.creating()))
                .build()
                .run(RunOptions.defaults().withDryRun());

        assertThat(rejected(rejecting)).containsExactly(2L, 3L);
        assertThat(creating.rejected()).isZero();
        assertThat(db.count("categories") + db.count("products")).isEqualTo(2);
    }

    record Titled(
            String sku, int price, @Title("Warengruppe") String category) {}

    @Test
    void aDryRunNamesAnEmptyCellByItsTitle() {
        open(Engine.H2, "CREATE TABLE prices (sku varchar(9), price int NOT NULL)");

        Result result = DataflowBuilder.from(rows("sku,Preis", "a,", "b,1"))
                .writer(Jdbc.insert(source, "prices").columns(Map.of("price", "Preis")))
                .build()
                .run(RunOptions.defaults().withDryRun());

        assertThat(result.rejections())
                .extracting(Rejection::reason)
                .containsExactly("Column 'Preis' is empty, but the table needs a value.");
    }

    @Test
    void aComponentIsNamedByItsNameOrItsTitle() {
        shop(Engine.H2);
        for (String name : List.of("category", "Warengruppe")) {
            Result result = write(
                    List.of(new Titled(name, 1, "toys"), new Titled("b", 1, "food")),
                    Jdbc.insert(source, "products").lookingUp("category_id", name, "code"));
            assertThat(result.rejections())
                    .singleElement()
                    .extracting(Rejection::reason)
                    .asString()
                    .startsWith("Column 'Warengruppe': 'food'");
        }
        assertThat(stored()).containsExactly("category,toys", "Warengruppe,toys");
    }
}
