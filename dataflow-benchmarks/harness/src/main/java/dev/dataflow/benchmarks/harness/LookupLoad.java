package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/** A file that names each product's category and supplier by a code, into an empty table that holds their ids. */
final class LookupLoad implements Task {
    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        ProductTables.create(arena.database);
        return Map.of(
                "from",
                arena.inputs
                        .file(Data.of(Shape.CODED_PRODUCTS), FileKind.CSV, arena.rows)
                        .toString());
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        arena.database.digest("products", Shape.PRODUCTS).require(arena.inputs.digest(Data.PRODUCTS, arena.rows));
        ProductTables.drop(arena.database);
    }
}
