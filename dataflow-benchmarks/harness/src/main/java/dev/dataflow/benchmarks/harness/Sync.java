package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/** Makes a table of products equal to a file in which 1% of the rows have changed, 0.5% are new and 0.5% have gone. */
final class Sync implements Task {
    private static final Data NEXT = Data.PRODUCTS.then(Edit.ONE_IN_100_CHANGED).then(Edit.ONE_IN_200_REPLACED);

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        ProductTables.create(arena.database);
        arena.database.fill("products", Shape.PRODUCTS.names(), Data.PRODUCTS.rows(arena.rows));
        String from = arena.inputs.file(NEXT, FileKind.CSV, arena.rows).toString();
        return Map.of("from", from, "table", "products", "key", "sku", "missing", "delete");
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        arena.database.digest("products", Shape.PRODUCTS).require(arena.inputs.digest(NEXT, arena.rows));
        // The table was filled in order, so each old row has its key for an id.
        long moved = arena.database.number(
                "SELECT count(*) FROM products WHERE CAST(sku AS INTEGER) < %d AND CAST(sku AS INTEGER) <> id"
                        .formatted(Edit.NEW_KEYS_AFTER));
        if (moved > 0) {
            throw new IllegalStateException("Wrong result: %d rows have lost their ids.".formatted(moved));
        }
        ProductTables.drop(arena.database);
    }
}
