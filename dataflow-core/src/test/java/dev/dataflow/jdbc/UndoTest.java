package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RowCounts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an undo restores, and what it must not. */
class UndoTest extends OnShops {
    @ParameterizedTest
    @EnumSource
    void restoresRowsWithTheirIdsAndCanBeUndone(Engine engine) {
        openShop(engine, 4, "UPDATE products SET stock = 9");
        List<String> before = everything("products");
        FakeJob job = new FakeJob(rows("sku,price", "p1,1", "p2,20", "p5,5"), sync().touching("updated_at"));
        job.run();
        List<String> after = everything("products");
        assertThat(job.undo().runDry().rows()).isEqualTo(new RowCounts(2, 1, 0, 1));
        assertThat(everything("products")).isEqualTo(after);

        FakeJob undo = job.undo();
        assertThat(undo.run().rows()).isEqualTo(new RowCounts(2, 1, 0, 1));
        assertThat(everything("products")).isEqualTo(before);
        undo.undo().run();
        assertThat(everything("products")).isEqualTo(after);
        assertThat(Jdbc.history(source, "products", Map.of("sku", "p3")))
                .extracting(OnShops::shown)
                .containsExactly("REMOVE p3 3>null", "INSERT p3 null>3", "REMOVE p3 3>null");
    }

    @ParameterizedTest
    @EnumSource
    void rejectsWhatHasChangedOrIsReferredToSince(Engine engine) {
        openShop(
                engine,
                3,
                "CREATE TABLE sales (product BIGINT, FOREIGN KEY (product) REFERENCES products (id) ON DELETE CASCADE)");
        FakeJob job = new FakeJob(rows("sku,price", "p1,10", "p2,20", "p4,4", "p5,5"), sync().touching("updated_at"));
        job.run();
        db.execute(
                "UPDATE products SET price = 11 WHERE sku = 'p1'",
                "UPDATE products SET stock = 0, updated_at = NULL WHERE sku = 'p2'",
                "INSERT INTO sales SELECT id FROM products WHERE sku = 'p4'",
                "INSERT INTO products (sku, price) VALUES ('p3', 33)");

        Result result = job.undo().run();
        assertThat(result.counts()).isEqualTo(new Counts(5, 0, 2, 0, 3));
        assertThat(result.rejections())
                .extracting(Rejection::reason)
                .anyMatch(reason -> reason.contains("has changed since"))
                .anyMatch(reason -> reason.matches("(?i).*\\[sales] now refer.*"));
        assertThat(lines(ALL)).containsExactly("p1,11,5", "p2,2,0", "p3,33,5", "p4,4,5");
    }

    record Part(int pos, int qty) {}

    record Order(String no, List<Part> parts) {}

    @ParameterizedTest
    @EnumSource
    void bringsChildrenBack(Engine engine) {
        String parts =
                "CREATE TABLE %s (%s order_id BIGINT NOT NULL, pos INT NOT NULL, qty INT CHECK (qty > 0), %s FOREIGN KEY (order_id) REFERENCES orders (id))";
        open(
                engine,
                "CREATE TABLE orders (%s, num VARCHAR(9) NOT NULL UNIQUE)".formatted(engine.generatedId()),
                parts.formatted("keyed", engine.generatedId() + ",", "UNIQUE (order_id, pos),"),
                parts.formatted("bare", "", ""));
        JdbcWriter writer = Jdbc.sync(source, "orders", "num")
                .columns(Map.of("num", "no"))
                .children(Order::parts, "keyed")
                .children(Order::parts, "bare");
        Part one = new Part(1, 1);
        write(
                List.of(
                        new Order("a", List.of(one, new Part(2, 2))),
                        new Order("b", List.of(one)),
                        new Order("c", List.of(one)),
                        new Order("e", List.of(one))),
                writer);
        Supplier<List<List<String>>> all =
                () -> Stream.of("orders", "keyed", "bare").map(this::everything).toList();
        List<List<String>> before = all.get();

        FakeJob job = new FakeJob(
                List.of(
                        new Order("a", List.of(new Part(2, 5), new Part(3, 3))),
                        new Order("c", List.of(one)),
                        new Order("d", List.of(one)),
                        new Order("e", List.of(new Part(1, 0)))),
                writer);
        assertThat(job.run().rows()).isEqualTo(new RowCounts(1, 1, 1, 1));
        assertThat(lines("SELECT num, pos, qty FROM orders o JOIN keyed ON order_id = o.id ORDER BY 1, 2"))
                .containsExactly("a,2,5", "a,3,3", "c,1,1", "d,1,1", "e,1,1");
        List<List<String>> after = all.get();
        FakeJob undo = job.undo();
        assertThat(undo.run().rejected()).isZero();
        assertThat(all.get()).isEqualTo(before);
        undo.undo().run();
        assertThat(all.get()).isEqualTo(after);
    }

    @ParameterizedTest
    @EnumSource
    void anInsertKeepsHistoryOnRequest(Engine engine) {
        open(engine, "CREATE TABLE t (%s, n INT)".formatted(engine.generatedId()));
        FakeJob forgetful = new FakeJob(rows("n", "1"), Jdbc.insert(source, "t").atomic());
        forgetful.run();
        assertThatThrownBy(() -> forgetful.undo().run()).hasMessageContaining("kept no history");

        FakeJob job = new FakeJob(rows("n", "1", "1"), Jdbc.insert(source, "t").keepingHistory(Duration.ofDays(1)));
        job.run();
        assertThat(job.undo().run().rows().removed()).isEqualTo(2);
        assertThat(everything("t")).containsExactly("1,1");
    }
}
