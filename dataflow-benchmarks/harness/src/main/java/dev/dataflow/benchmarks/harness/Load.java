package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file into the table.
 *
 * @param existing what the table holds before an upsert; null for an insert
 */
record Load(Data data, FileKind format, @Nullable Data existing) implements Task {

    static Load of(Data data) {
        return new Load(data, FileKind.CSV, null);
    }

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        arena.database.createOrders(data.shape());

        String from = arena.inputs.file(data, format, arena.rows).toString();
        if (existing == null) {
            return Map.of("from", from, "table", "orders");
        }
        arena.database.fill("orders", data.shape(), arena.inputs.file(existing, FileKind.CSV, arena.rows));
        return Map.of("from", from, "table", "orders", "key", "id");
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {

        arena.database.digest("orders", data.shape()).require(arena.inputs.digest(data.then(step), arena.rows));
        arena.database.execute("DROP TABLE orders");
    }
}
