package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.Map;

/**
 * A file into an application table: a generated id, a unique key from the file, a foreign key, a check, one more index and a clock default.
 *
 * @param edit how the file differs from the clean rows
 * @param upsert whether the table holds the clean rows already
 */
record SaleLoad(Edit edit, boolean upsert) implements Task {
    static final String COLUMNS = String.join(", ", Shape.SALES.names());

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        Database database = arena.database;
        ProductTables.createParent(database, "customers", "C-", Shape.CUSTOMERS);
        database.execute("""
            CREATE TABLE sales (id %s, reference VARCHAR(20) NOT NULL UNIQUE, customer_id BIGINT NOT NULL REFERENCES customers,
                quantity INTEGER NOT NULL CHECK (quantity > 0), product TEXT NOT NULL, price DECIMAL(12, 2) NOT NULL,
                sold_on DATE NOT NULL, note TEXT, created_at TIMESTAMPTZ NOT NULL DEFAULT now())""".formatted(database.generatedId()), "CREATE INDEX ON sales (customer_id)");
        String from = arena.inputs
                .file(Data.SALES.then(edit), FileKind.CSV, arena.rows)
                .toString();
        if (!upsert) {
            return Map.of("from", from, "table", "sales");
        }
        database.fill("sales", Shape.SALES, arena.inputs.file(Data.SALES, FileKind.CSV, arena.rows));
        return Map.of("from", from, "table", "sales", "key", "reference");
    }

    @Override
    public void check(Arena arena, Edit step) throws SQLException {
        Data expected =
                step == Edit.UNBROKEN ? Data.SALES : Data.SALES.then(edit).then(Edit.WITHOUT_BROKEN);
        arena.database.digest("sales", Shape.SALES).require(arena.inputs.digest(expected, arena.rows));
        arena.database.execute("DROP TABLE sales, customers");
    }

    /** The references count up through the file. Only the product is held to this. */
    static void requireIdsInOrder(Database database) throws SQLException {
        long early = database.number(
                "SELECT count(*) FROM (SELECT id < lag(id) OVER (ORDER BY reference::bigint) AS early FROM sales) s WHERE early");
        if (early > 0) {
            throw new IllegalStateException("Wrong result: %d ids are out of the file's order.".formatted(early));
        }
    }
}
