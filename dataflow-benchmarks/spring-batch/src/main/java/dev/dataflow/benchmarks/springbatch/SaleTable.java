package dev.dataflow.benchmarks.springbatch;

import dev.dataflow.benchmarks.orders.Sale;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;

/** Writes the application table. An upsert leaves unchanged rows alone. */
final class SaleTable {
    private static final String INSERT =
            "INSERT INTO sales AS s (reference, customer_id, quantity, product, price, sold_on, note) VALUES (?, ?, ?, ?, ?, ?, ?)";
    private static final String VALUES = "(@customer_id, @quantity, @product, @price, @sold_on, @note)";
    private static final String UPSERT =
            "%1$s ON CONFLICT (reference) DO UPDATE SET %2$s = %3$s WHERE %4$s IS DISTINCT FROM %3$s"
                    .formatted(
                            INSERT,
                            VALUES.replace("@", ""),
                            VALUES.replace("@", "excluded."),
                            VALUES.replace("@", "s."));

    private SaleTable() {}

    static JdbcBatchItemWriter<Sale> writer(DataSource database, boolean upsert) {
        return new JdbcBatchItemWriterBuilder<Sale>()
                .dataSource(database)
                .sql(upsert ? UPSERT : INSERT)
                .assertUpdates(false)
                .itemPreparedStatementSetter(SaleTable::bind)
                .build();
    }

    private static void bind(Sale sale, PreparedStatement insert) throws SQLException {
        insert.setString(1, sale.reference());
        insert.setLong(2, sale.customerId());
        insert.setInt(3, sale.quantity());
        insert.setString(4, sale.product());
        insert.setBigDecimal(5, sale.price());
        insert.setObject(6, sale.soldOn());
        insert.setString(7, sale.note());
    }
}
