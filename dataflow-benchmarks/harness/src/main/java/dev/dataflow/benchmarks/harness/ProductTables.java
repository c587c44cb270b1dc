package dev.dataflow.benchmarks.harness;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Products, with a generated id and a unique key, and their two parents. */
final class ProductTables {
    private ProductTables() {}

    static void create(Database database) throws SQLException {
        createParent(database, "categories", "C-", Shape.CATEGORIES);
        createParent(database, "suppliers", "S-", Shape.SUPPLIERS);
        database.execute("""
    CREATE TABLE products (id %s, sku VARCHAR(20) NOT NULL UNIQUE, name TEXT NOT NULL, quantity INTEGER NOT NULL,
        price DECIMAL(12, 2) NOT NULL, category_id BIGINT NOT NULL, supplier_id BIGINT NOT NULL,
        FOREIGN KEY (category_id) REFERENCES categories (id), FOREIGN KEY (supplier_id) REFERENCES suppliers (id))""".formatted(database.generatedId()));
    }

    static void createParent(Database database, String table, String prefix, int count) throws SQLException {
        database.execute("CREATE TABLE %s (id %s, code VARCHAR(20) NOT NULL UNIQUE, name TEXT)"
                .formatted(table, database.generatedId()));
        database.fill(
                table,
                List.of("code", "name"),
                LongStream.rangeClosed(1, count)
                        .<List<@Nullable Object>>mapToObj(id -> List.of(prefix + id, "Number " + id)));
    }

    static void drop(Database database) throws SQLException {
        database.execute("DROP TABLE products", "DROP TABLE categories", "DROP TABLE suppliers");
    }
}
