package dev.dataflow.benchmarks.springbatch;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.ItemPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcTemplate;

/** Upserts products and notes their keys in a table, so that a later step can delete the others. Unchanged rows are left alone. */
final class ProductSync {
    private static final List<String> VALUES = List.of("name", "quantity", "price", "category_id", "supplier_id");

    private final JdbcTemplate jdbc;
    private final String vendor;

    ProductSync(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        this.vendor =
                jdbc.execute((Connection connection) -> connection.getMetaData().getDatabaseProductName());
    }

    void begin() {
        // PostgreSQL joins by hashing, and the others need an index.
        jdbc.execute(
                vendor.equals("PostgreSQL")
                        ? "CREATE TABLE seen (sku VARCHAR(20) NOT NULL)"
                        : "CREATE TABLE seen (sku VARCHAR(20) PRIMARY KEY)");
    }

    ItemWriter<List<String>> writer() {
        String upsert = "INSERT INTO products (sku, %s) VALUES (?, ?, ?, ?, ?, ?) %s"
                .formatted(each(column -> column), onConflict());
        return chunk -> {
            writeEach(upsert, chunk.getItems(), (cells, insert) -> {
                insert.setString(1, cells.get(0));
                insert.setString(2, cells.get(1));
                insert.setInt(3, Integer.parseInt(cells.get(2)));
                insert.setBigDecimal(4, new BigDecimal(cells.get(3)));
                insert.setLong(5, Long.parseLong(cells.get(4)));
                insert.setLong(6, Long.parseLong(cells.get(5)));
            });
            writeEach(
                    "INSERT INTO seen VALUES (?)",
                    chunk.getItems(),
                    (cells, insert) -> insert.setString(1, cells.get(0)));
        };
    }

    private void writeEach(
            String sql, List<? extends List<String>> rows, ItemPreparedStatementSetter<List<String>> setter) {
        jdbc.execute(sql, (PreparedStatement statement) -> {
            for (List<String> cells : rows) {
                setter.setValues(cells, statement);
                statement.addBatch();
            }
            return statement.executeBatch();
        });
    }

    private String onConflict() {
        if (vendor.equals("MariaDB")) {
            return "ON DUPLICATE KEY UPDATE " + each(column -> "%1$s = VALUES(%1$s)".formatted(column));
        }
        return "ON CONFLICT (sku) DO UPDATE SET (%1$s) = (%2$s) WHERE (%3$s) <> (%2$s)"
                .formatted(each(column -> column), each("excluded."::concat), each("products."::concat));
    }

    private static String each(Function<String, String> spelling) {
        return VALUES.stream().map(spelling).collect(Collectors.joining(", "));
    }

    void deleteMissing() {
        jdbc.execute("DELETE FROM products WHERE NOT EXISTS (SELECT 1 FROM seen WHERE seen.sku = products.sku)");
        jdbc.execute("DROP TABLE seen");
    }
}
