package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/** A table into an equal, empty one in another database of the same server. */
final class Transfer implements Task {
    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        Database source = arena.source();
        if (source.number("SELECT count(to_regclass('orders'))") == 0) {
            source.createOrders(Shape.ORDERS);
            source.fill("orders", Shape.ORDERS, arena.inputs.file(Data.ORDERS, FileKind.CSV, arena.rows));
        }
        arena.database.createOrders(Shape.ORDERS);
        return Map.of("source", source.url, "table", "orders");
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        Load.of(Data.ORDERS).check(arena, step);
    }
}
