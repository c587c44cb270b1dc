package dev.dataflow.benchmarks.springbatch;

import dev.dataflow.benchmarks.orders.Order;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcCursorItemReader;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcCursorItemReaderBuilder;
import org.springframework.jdbc.core.RowMapper;

/** Spring Batch's JDBC reader and writer, with hand-written mapping. */
final class OrderTable {

    private OrderTable() {}

    /** Reads in the key's order, which a restart needs. */
    static <T> JdbcCursorItemReader<T> reader(DataSource database, String condition, RowMapper<T> mapping) {
        return new JdbcCursorItemReaderBuilder<T>()
                .name("in")
                .dataSource(database)
                .sql("SELECT * FROM orders WHERE " + condition + " ORDER BY id")
                .connectionAutoCommit(false)
                .fetchSize(10_000)
                .verifyCursorPosition(false)
                .rowMapper(mapping)
                .build();
    }

    static Order order(ResultSet row, int number) throws SQLException {
        return new Order(
                row.getLong(1),
                row.getString(2),
                row.getInt(3),
                row.getBigDecimal(4),
                row.getObject(5, LocalDate.class),
                row.getObject(6, LocalDateTime.class),
                row.getBoolean(7),
                row.getString(8));
    }

    static List<String> cells(ResultSet row, int number) throws SQLException {
        String[] cells = new String[Order.COLUMNS.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = Objects.requireNonNullElse(row.getString(i + 1), "");
        }
        return Arrays.asList(cells);
    }

    static JdbcBatchItemWriter<Order> writer(DataSource database) {
        return new JdbcBatchItemWriterBuilder<Order>()
                .dataSource(database)
                .sql("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
                .assertUpdates(false)
                .itemPreparedStatementSetter(OrderTable::bind)
                .build();
    }

    private static void bind(Order order, PreparedStatement insert) throws SQLException {
        insert.setLong(1, order.id());
        insert.setString(2, order.customer());
        insert.setInt(3, order.quantity());
        insert.setBigDecimal(4, order.price());
        insert.setObject(5, order.orderedOn());
        insert.setObject(6, order.updatedAt());
        insert.setBoolean(7, order.paid());
        insert.setString(8, order.note());
    }
}
