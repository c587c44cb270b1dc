package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/** A file of orders with their lines, into two empty tables. Its size is the number of lines. */
record OrderLoad(InputKind format) implements Task {
    static final Data LINES = Data.of(Shape.ORDER_LINES).then(Edit.FIVE_TO_AN_ORDER);

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        arena.database.execute("""
    CREATE TABLE orders (id %1$s, order_no VARCHAR(20) NOT NULL UNIQUE, customer TEXT NOT NULL, ordered_on DATE NOT NULL);
    CREATE TABLE order_lines (id %1$s, order_id BIGINT NOT NULL REFERENCES orders (id), line_no INTEGER NOT NULL,
        sku VARCHAR(20) NOT NULL, quantity INTEGER NOT NULL, price DECIMAL(12, 2) NOT NULL, UNIQUE (order_id, line_no))""".formatted(arena.database.generatedId()));
        return Map.of("from", arena.inputs.file(LINES, format, arena.rows).toString());
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        arena.database
                .digest("orders LEFT JOIN order_lines ON order_id = orders.id", Shape.ORDER_LINES)
                .require(arena.inputs.digest(LINES, arena.rows));
        arena.database.execute("DROP TABLE order_lines, orders");
    }
}
