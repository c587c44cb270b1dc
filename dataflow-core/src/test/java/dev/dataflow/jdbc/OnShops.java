package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;

import dev.dataflow.Row;
import dev.dataflow.RowChange;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tests of change sets, on a table of products with generated ids, a scope, a mark and a column of the application's. */
abstract class OnShops extends OnEngines {
    static final String ALL = "SELECT sku, price, stock FROM products ORDER BY sku";

    /** With the products p1 to pN, of supplier 1, whose price is their number. */
    void openShop(Engine engine, int products, String... more) {
        open(
                engine,
                "CREATE TABLE products (%s, sku VARCHAR(20) NOT NULL UNIQUE, price INT CHECK (price < 9000), supplier INT DEFAULT 1, stock INT DEFAULT 5, active INT DEFAULT 1 NOT NULL, updated_at %s NULL)"
                        .formatted(engine.generatedId(), engine.isMySql() ? "DATETIME(6)" : "TIMESTAMP"));
        if (products > 0) {
            write(feed(products), Jdbc.insert(source, "products"));
        }
        db.execute(more);
    }

    static List<Row> feed(int products, String... more) {
        return rows(Stream.of(
                        Stream.of("sku,price"),
                        IntStream.rangeClosed(1, products).mapToObj(i -> "p" + i + "," + i),
                        Stream.of(more))
                .flatMap(lines -> lines)
                .toArray(String[]::new));
    }

    JdbcWriter sync() {
        return Jdbc.sync(source, "products", "sku");
    }

    /** All columns of all rows. */
    List<String> everything(String table) {
        return lines("SELECT * FROM %s ORDER BY 1, 2".formatted(table));
    }

    List<String> workTables() {
        try {
            return new DatabaseAccess(source)
                            .<List<TableName>>look(
                                    (connection, dialect) -> dialect.catalog().tables(connection, null))
                            .stream()
                            .map(TableName::table)
                            .filter(name -> name.startsWith("dataflow_stage"))
                            .toList();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static String shown(RowChange change) {
        return "%s %s %s>%s"
                .formatted(
                        change.kind(),
                        String.join(
                                ",",
                                change.key().values().stream()
                                        .map(String::valueOf)
                                        .toList()),
                        change.before("price"),
                        change.after("price"));
    }
}
