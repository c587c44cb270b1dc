package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.Writers;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What upserts count, touch and leave alone, in a table with a generated id. */
class RowCountsTest extends OnEngines {
    private void products(Engine engine) {
        open(
                engine,
                "CREATE TABLE products (%s, sku varchar(20) NOT NULL UNIQUE, price decimal(8,2), supplier int, job int, updated_at %s NULL)"
                        .formatted(engine.generatedId(), engine.isMySql() ? "datetime(3)" : "timestamp(3)"));
    }

    private JdbcWriter upsert() {
        return Jdbc.upsert(source, "products", "sku").ignoring("supplier", "job", "updated_at");
    }

    @ParameterizedTest
    @EnumSource
    void countsNewChangedAndUnchangedRowsInBatchesOfAnySize(Engine engine) {
        products(engine);
        for (int size : new int[] {4, 400}) {
            db.execute("DELETE FROM products");
            assertThat(write(rows("sku,price", size, n -> "s" + n + ",1.5"), upsert())
                            .rows())
                    .isEqualTo(new RowCounts(size, 0, 0, 0));

            Result second = write(rows("sku,price", size + 1, n -> "s" + n + (n % 4 == 0 ? ",2" : ",1.50")), upsert());

            assertThat(second.rows()).isEqualTo(new RowCounts(1, size / 4, size - size / 4, 0));
            assertThat(db.count("products WHERE price = 2")).isEqualTo(size / 4);
        }
    }

    @ParameterizedTest
    @EnumSource
    void countsRightWhenMostRowsOfEachBatchChange(Engine engine) {
        products(engine);
        write(rows("sku,price", 300, n -> "s" + n + ",1"), upsert());

        Result result = DataflowBuilder.from(rows("sku,price", 320, n -> "s" + n + (n % 10 == 0 ? ",1" : ",2")))
                .batchSize(80)
                .writer(upsert())
                .run();

        assertThat(result.rows()).isEqualTo(new RowCounts(20, 270, 30, 0));
        assertThat(db.count("products WHERE price = 2")).isEqualTo(288);
    }

    @ParameterizedTest
    @EnumSource
    void aRepeatedKeyIsComparedWithTheRowBeforeIt(Engine engine) {
        products(engine);
        write(rows("sku,price", "a,1"), upsert());
        for (int padding : new int[] {0, 50}) {
            List<Row> rows = new ArrayList<>(
                    rows("sku,price", "a,1", "a,2", "a,2", "a,1", "b" + padding + ",1", "b" + padding + ",1"));
            rows.addAll(rows("sku,price", padding, n -> "s" + n + ",1"));

            assertThat(write(rows, upsert()).rows()).isEqualTo(new RowCounts(1 + padding, 2, 3, 0));
            assertThat(db.count("products WHERE sku = 'a' AND price = 1")).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anUnchangedRowUsesUpNoId(Engine engine) {
        products(engine);
        write(rows("sku,price", 100, n -> "s" + n + ",1"), upsert());
        write(rows("sku,price", "first,1"), upsert());

        write(rows("sku,price", 100, n -> "s" + n + ",1"), upsert());
        write(rows("sku,price", "s1,1", "s2,1"), upsert());
        Result ignored =
                write(rows("sku,price", 100, n -> "s" + n + ",9"), Jdbc.insertIgnore(source, "products", "sku"));
        write(rows("sku,price", "second,1"), upsert());

        assertThat(ignored.rows()).isEqualTo(new RowCounts(0, 0, 100, 0));
        assertThat(db.value("SELECT max(id) - min(id) FROM products WHERE sku IN ('first', 'second')"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @EnumSource
    void touchesOnlyRowsThatAreNewOrChanged(Engine engine) {
        products(engine);
        for (int size : new int[] {3, 90}) {
            db.execute("DELETE FROM products");
            write(
                    rows("sku,price", size, n -> "s" + n + ",1"),
                    upsert().setting("supplier", 7).setting("job", 1).touching("job", "updated_at"));
            assertThat(db.count("products WHERE supplier = 7 AND job = 1 AND updated_at > '2020-01-01 00:00:00'"))
                    .isEqualTo(size);
            db.execute("UPDATE products SET updated_at = NULL");

            Result result = write(
                    rows("sku,price", size + 1, n -> "s" + n + (n == 2 ? ",5" : ",1")),
                    upsert().setting("supplier", 7).setting("job", 2).touching("job", "updated_at"));

            assertThat(result.rows()).isEqualTo(new RowCounts(1, 1, size - 1, 0));
            assertThat(lines("SELECT sku FROM products WHERE job = 2 OR updated_at IS NOT NULL ORDER BY id"))
                    .containsExactly("s2", "s" + (size + 1));
            assertThat(db.count("products WHERE job = 2 AND updated_at IS NOT NULL"))
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConstantMayBePartOfTheKey(Engine engine) {
        open(
                engine,
                "CREATE TABLE prices (supplier int NOT NULL, sku varchar(9) NOT NULL, price int, PRIMARY KEY (supplier, sku))",
                "INSERT INTO prices VALUES (1, 'a', 1), (2, 'a', 1)");

        Result result = write(
                rows("sku,price", "a,5", "b,6"), Jdbc.upsert(source, "prices").setting("supplier", 2));

        assertThat(result.rows()).isEqualTo(new RowCounts(1, 1, 0, 0));
        assertThat(lines("SELECT * FROM prices ORDER BY 1, 2")).containsExactly("1,a,1", "2,a,5", "2,b,6");
    }

    @Test
    void aConstantThatDoesNotFitFailsBeforeAnyRow() {
        products(Engine.H2);

        assertThatThrownBy(() -> write(rows("sku,price", "a,1"), upsert().setting("supplier", "seven")))
                .hasMessageContainingAll("A constant does not fit", "'seven'")
                .hasMessageNotContaining("rejected");
    }

    @Test
    void rowsThatAreRolledBackForAnotherWriterAreNotCounted() {
        open(Engine.POSTGRES_15, "CREATE TABLE a (n int)", "CREATE TABLE b (n int CHECK (n <> 2))");

        Result result = DataflowBuilder.from(rows("n", "1", "2", "3"))
                .writer(Jdbc.insert(source, "a"))
                .writer(Jdbc.insert(source, "b"))
                .run();

        assertThat(result.rows()).isEqualTo(new RowCounts(4, 0, 0, 0));
    }

    @Test
    void aRunWithoutATableHasNoCounts() {
        assertThat(write(List.of(1), Writers.discard()).rows()).isNull();
    }
}
