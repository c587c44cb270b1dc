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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Items with lists, in parent and child tables with generated ids. */
class ChildrenTest extends OnEngines {
    record Order(String orderNo, String customer, List<Line> lines) {}

    record Line(String sku, int quantity, List<String> serials) {
        Line(String sku, int quantity) {
            this(sku, quantity, null);
        }
    }

    private void shop(Engine engine, boolean keyedLines) {
        String id = engine.generatedId();
        open(
                engine,
                "CREATE TABLE orders (%s, order_no varchar(9) NOT NULL UNIQUE, customer varchar(9), job int)"
                        .formatted(id),
                "CREATE TABLE order_lines (%s, order_id bigint NOT NULL, sku varchar(9) NOT NULL, quantity int NOT NULL CHECK (quantity > 0), %s FOREIGN KEY (order_id) REFERENCES orders (id))"
                        .formatted(id, keyedLines ? "UNIQUE (order_id, sku)," : ""),
                "CREATE TABLE serials (line_id bigint NOT NULL, serial varchar(9) NOT NULL UNIQUE, FOREIGN KEY (line_id) REFERENCES order_lines (id))");
    }

    private JdbcWriter upsert() {
        return Jdbc.upsert(source, "orders", "order_no")
                .ignoring("job")
                .children(
                        Order::lines,
                        Jdbc.upsert(source, "order_lines")
                                .children(
                                        Line::serials,
                                        Jdbc.insert(source, "serials").columns(Map.of("serial", "value"))));
    }

    private static Order order(String number, Line... lines) {
        return new Order(number, "ann", List.of(lines));
    }

    private List<String> stored() {
        return lines(
                "SELECT order_no, sku, quantity, serial FROM orders o LEFT JOIN order_lines l ON order_id = o.id LEFT JOIN serials ON line_id = l.id ORDER BY 1, 2, 3, 4");
    }

    @ParameterizedTest
    @EnumSource
    void writesThreeLevels(Engine engine) {
        shop(engine, false);

        Result result = write(
                List.of(order("A", new Line("x", 1, List.of("s1", "s2")), new Line("x", 2, List.of("s3"))), order("B")),
                upsert());

        assertThat(stored()).containsExactly("A,x,1,s1", "A,x,1,s2", "A,x,2,s3", "B,,,");
        assertThat(result.rows()).isEqualTo(new RowCounts(2, 0, 0, 0));
        assertThat(result.notices()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aBadChildRejectsItsWholeItemAndNoOther(Engine engine) {
        shop(engine, false);
        List<Order> orders = List.of(
                order("A", new Line("x", 1)),
                order("B", new Line("x", 1, List.of("s1")), new Line("y", 0)),
                order("C", new Line("far too long", 1)),
                order("D", new Line("x", 1, List.of("s1"))),
                order("E", new Line("x", 1, List.of("s1"))));

        Result result = write(orders, upsert());

        assertThat(stored()).containsExactly("A,x,1,", "D,x,1,s1");
        assertThat(rejected(result)).containsExactly(2L, 3L, 5L);
        assertThat(result.rejections().get(0).reason()).startsWithIgnoringCase("order_lines, element 2: ");
        assertThat(result.rows()).isEqualTo(new RowCounts(2, 0, 0, 0));
    }

    @ParameterizedTest
    @EnumSource
    void childrenWithAKeyKeepTheirIds(Engine engine) {
        shop(engine, true);
        write(
                List.of(
                        order("A", new Line("x", 1), new Line("y", 1), new Line("z", 1, List.of("s1"))),
                        order("B", new Line("x", 1)),
                        order("C", new Line("x", 1))),
                upsert());
        String kept = "SELECT id FROM order_lines WHERE sku IN ('x', 'y') ORDER BY id";
        List<String> ids = lines(kept);

        Result result = write(
                List.of(
                        order("A", new Line("y", 5), new Line("x", 1), new Line("w", 1)),
                        order("B", new Line("x", 1)),
                        new Order("C", "ann", null)),
                upsert().setting("job", 2).touching("job"));

        assertThat(stored()).containsExactly("A,w,1,", "A,x,1,", "A,y,5,", "B,x,1,", "C,x,1,");
        assertThat(lines(kept)).isEqualTo(ids);
        assertThat(result.rows()).isEqualTo(new RowCounts(0, 1, 2, 0));
        assertThat(lines("SELECT order_no FROM orders WHERE job = 2")).containsExactly("A");
    }

    @ParameterizedTest
    @EnumSource
    void childrenWithoutAKeyStayIfTheyAreTheSame(Engine engine) {
        shop(engine, false);
        Order same = order("A", new Line("x", 1, List.of("s1")), new Line("x", 1, List.of()));
        write(List.of(same, order("B", new Line("x", 1, List.of("s2"))), order("C", new Line("x", 1))), upsert());
        String kept = "SELECT l.id FROM order_lines l JOIN orders o ON o.id = order_id WHERE order_no = 'A' ORDER BY 1";
        List<String> ids = lines(kept);

        Result result = write(List.of(same, order("B", new Line("x", 2, List.of("s2"))), order("C")), upsert());

        assertThat(stored()).containsExactlyInAnyOrder("A,x,1,", "A,x,1,s1", "B,x,2,s2", "C,,,");
        assertThat(lines(kept)).isEqualTo(ids);
        assertThat(result.rows()).isEqualTo(new RowCounts(0, 2, 1, 0));
    }

    @ParameterizedTest
    @EnumSource
    void aParentWithoutAKeyGetsItsIdFromTheDriver(Engine engine) {
        open(
                engine,
                "CREATE TABLE notes (%s, title varchar(9))".formatted(engine.generatedId()),
                "CREATE TABLE tags (note_id bigint, tag int CHECK (tag <> 77), FOREIGN KEY (note_id) REFERENCES notes (id))");
        List<Map<String, Object>> notes = IntStream.rangeClosed(1, 200)
                .mapToObj(n ->
                        Map.<String, Object>of("title", "n" + n, "tags", List.of(Map.of("tag", n), Map.of("tag", -n))))
                .toList();

        Result result = write(notes, Jdbc.insert(source, "notes").children("tags", "tags"));

        assertThat(rejected(result)).containsExactly(77L);
        assertThat(
                        lines(
                                "SELECT title, max(tag), min(tag) FROM notes LEFT JOIN tags ON note_id = id GROUP BY id, title ORDER BY id"))
                .isEqualTo(IntStream.rangeClosed(1, 200)
                        .filter(n -> n != 77)
                        .mapToObj(n -> "n" + n + "," + n + "," + -n)
                        .toList());
    }

    @Test
    void aUserWhoMayOnlyInsertNeedsNoRightToTheSequences() {
        shop(Engine.POSTGRES_18, true);
        DataSource user = userWith("GRANT SELECT, INSERT ON orders, order_lines TO %s");

        write(
                List.of(order("A", new Line("x", 1), new Line("y", 2))),
                Jdbc.insert(user, "orders")
                        .children(Order::lines, Jdbc.insert(user, "order_lines").ignoring("serials")));

        assertThat(stored()).containsExactly("A,x,1,", "A,y,2,");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "smallserial",
                "numeric DEFAULT nextval('s')",
                "int DEFAULT nextval('s')",
                "wide DEFAULT nextval('s')",
                "bigint GENERATED ALWAYS AS IDENTITY (INCREMENT -3 CACHE 7)"
            })
    void parentsAndChildrenGetIdsFromAnyKindOfCounter(String id) {
        open(
                Engine.POSTGRES_15,
                "CREATE SEQUENCE s",
                "CREATE DOMAIN wide AS bigint",
                "CREATE TABLE o (id %s PRIMARY KEY, n int UNIQUE NOT NULL)".formatted(id),
                "CREATE TABLE l (id %s PRIMARY KEY, o_id int REFERENCES o, value int)".formatted(id));

        DataflowBuilder.from(IntStream.range(0, 300).mapToObj(n -> Map.of("n", n, "lines", List.of(n, n))))
                .writer(Jdbc.insert(source, "o").children("lines", "l"))
                .batchSize(50)
                .run();

        assertThat(db.count("l JOIN o ON o.id = o_id AND n = value")).isEqualTo(600);
    }

    @Test
    void aKeyThatComesTwiceAmongTheChildrenRejectsTheItem() {
        shop(Engine.POSTGRES_15, true);

        Result result =
                write(List.of(order("A", new Line("x", 1), new Line("x", 2)), order("B", new Line("x", 1))), upsert());

        assertThat(stored()).containsExactly("B,x,1,");
        assertThat(result.rejections().get(0).reason()).contains("element 2", "come twice");
    }

    @Test
    void replacingChildrenWithoutAKeyDeletesNothingThatOthersHoldAboutThem() {
        shop(Engine.POSTGRES_15, false);
        write(List.of(order("A", new Line("x", 1))), upsert());
        db.execute(
                "CREATE TABLE shipments (line_id bigint REFERENCES order_lines ON DELETE CASCADE)",
                "INSERT INTO shipments SELECT id FROM order_lines");

        Result result = write(List.of(order("A", new Line("x", 2)), order("B", new Line("x", 1))), upsert());

        assertThat(result.rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("shipments", "Give the children a key");
        assertThat(db.count("shipments")).isEqualTo(1);
    }

    @Test
    void theLinesOfAFlatFileShareTheirColumnsOut() {
        shop(Engine.SQLITE, false);
        List<Row> all = rows("order_no,customer,sku,quantity", "A,ann,x,1", "A,,y,2", "B,bo,x,1", "B,cy,y,1", "C,cy,,");
        List<Row> groups = Stream.of(all.subList(0, 2), all.subList(2, 4), all.subList(4, 5))
                .map(lines -> lines.get(0).with("lines", lines))
                .toList();

        Result result = write(groups, Jdbc.upsert(source, "orders", "order_no").children("lines", "order_lines"));

        assertThat(stored()).containsExactly("A,x,1,", "A,y,2,", "C,,,");
        assertThat(result.rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("'cy' differs from the first line's 'bo'");
        assertThat(result.notices()).isEmpty();
    }

    @Test
    void childrenHaveLookupsOfTheirOwn() {
        open(
                Engine.POSTGRES_15,
                "CREATE TABLE products (id serial PRIMARY KEY, sku text UNIQUE)",
                "INSERT INTO products (sku) VALUES ('x'), ('y')",
                "CREATE TABLE orders (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), order_no text, customer text)",
                "CREATE TABLE items (order_id uuid NOT NULL REFERENCES orders, product_id int NOT NULL REFERENCES products, quantity int)");
        JdbcWriter items = Jdbc.insert(source, "items").lookingUp("product_id", "sku", "sku");

        Result result = write(
                List.of(order("A", new Line("y", 1), new Line("x", 2)), order("B", new Line("x", 1), new Line("z", 1))),
                Jdbc.insert(source, "orders").children(Order::lines, items));

        assertThat(
                        lines(
                                "SELECT order_no, product_id, quantity FROM orders LEFT JOIN items ON order_id = id ORDER BY 3"))
                .containsExactly("A,2,1", "A,1,2");
        assertThat(result.rejections().get(0).reason())
                .isEqualTo("items, element 2: Column 'sku': 'z' is the sku of no row of the table 'products'.");
    }

    @Test
    void aChildTableWithoutAForeignKeyNamesTheMend() {
        open(
                Engine.SQLITE,
                "CREATE TABLE orders (id INTEGER PRIMARY KEY, order_no text UNIQUE, customer text)",
                "CREATE TABLE items (head int, sku text, quantity int)");
        List<Order> orders = List.of(order("A", new Line("x", 1)));

        assertThatThrownBy(() ->
                        write(orders, Jdbc.upsert(source, "orders", "order_no").children(Order::lines, "items")))
                .hasMessageContaining("childOf");
        assertThatThrownBy(() ->
                        write(orders, Jdbc.upsert(source, "orders", "order_no").children(Order::lines, "item")))
                .hasMessageContaining("Create it with its foreign key");
        write(
                orders,
                Jdbc.upsert(source, "orders", "order_no")
                        .children(Order::lines, Jdbc.insert(source, "items").childOf("head")));

        assertThat(lines("SELECT * FROM items")).containsExactly("1,x,1");
    }

    @ParameterizedTest
    @EnumSource
    void randomUpsertsLeaveWhatAModelDoes(Engine engine) {
        for (boolean keyed : new boolean[] {true, false}) {
            if (keyed) {
                shop(engine, true);
            } else {
                db.execute(
                        "DROP TABLE serials",
                        "DROP TABLE order_lines",
                        "DELETE FROM orders",
                        "CREATE TABLE order_lines (%s, order_id bigint NOT NULL, sku varchar(9) NOT NULL, quantity int NOT NULL CHECK (quantity > 0), FOREIGN KEY (order_id) REFERENCES orders (id))"
                                .formatted(engine.generatedId()));
            }
            Random random = new Random(17);
            Map<String, Order> model = new HashMap<>();
            for (int round = 0; round < 4; round++) {
                List<Order> orders =
                        Stream.generate(() -> randomOrder(random)).limit(90).toList();
                List<Long> bad = new ArrayList<>();
                for (int i = 0; i < orders.size(); i++) {
                    Order order = orders.get(i);
                    if (order.lines.stream().anyMatch(line -> line.quantity == 0)) {
                        bad.add(i + 1L);
                    } else {
                        model.put(order.orderNo, order);
                    }
                }

                Result result = write(
                        orders,
                        Jdbc.upsert(source, "orders", "order_no")
                                .ignoring("job")
                                .children(Order::lines, "order_lines"));

                assertThat(rejected(result)).isEqualTo(bad);
                assertThat(
                                lines(
                                        "SELECT order_no, customer, sku, quantity FROM orders o JOIN order_lines ON order_id = o.id"))
                        .containsExactlyInAnyOrderElementsOf(model.values().stream()
                                .flatMap(order -> order.lines.stream()
                                        .map(line -> "%s,%s,%s,%d"
                                                .formatted(order.orderNo, order.customer, line.sku, line.quantity)))
                                .toList());
            }
        }
    }

    private static Order randomOrder(Random random) {
        List<Line> lines = Stream.of("x", "y", "z")
                .filter(sku -> random.nextBoolean())
                .map(sku -> new Line(sku, random.nextInt(25) == 0 ? 0 : 1 + random.nextInt(2)))
                .toList();
        return new Order("o" + random.nextInt(150), "c" + random.nextInt(2), lines);
    }
}
