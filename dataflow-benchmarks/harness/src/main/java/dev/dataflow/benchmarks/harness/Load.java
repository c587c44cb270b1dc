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
    static final String CHECK = "ALTER TABLE orders ADD CONSTRAINT positive CHECK (quantity > 0)";

    static Load of(Data data) {
        return new Load(data, FileKind.CSV, null);
    }

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        arena.database.createOrders(data.shape());
        if (hasCheck()) {
            arena.database.execute(CHECK);
        }
        String from = arena.inputs.file(data, format, arena.rows).toString();
        if (existing == null) {
            return Map.of("from", from, "table", "orders");
        }
        arena.database.fillOrders(arena.inputs.file(existing, FileKind.CSV, arena.rows));
        return Map.of("from", from, "table", "orders", "key", "id");
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        Data expected = data.then(step).then(hasCheck() ? Edit.WITHOUT_BROKEN : Edit.NONE);
        arena.database.digest("orders", data.shape()).require(arena.inputs.digest(expected, arena.rows));
        arena.database.execute("DROP TABLE orders");
    }

    private boolean hasCheck() {
        return data.edits().contains(Edit.ONE_IN_1000_BROKEN);
    }
}
