package dev.dataflow.benchmarks.springbatch;

import dev.dataflow.benchmarks.orders.FlatLine;
import dev.dataflow.benchmarks.orders.WholeOrder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.support.SingleItemPeekableItemReader;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Reads orders with their lines, and writes a chunk as one batch that returns the orders' ids and one of all the lines. */
final class WholeOrders {
    private WholeOrders() {}

    static ItemReader<WholeOrder> reader(String file) {
        if (!file.endsWith(".jsonl")) {
            return new Grouping(new SingleItemPeekableItemReader<>(CsvFiles.reader(file, FlatLine::parse)));
        }
        ObjectReader json = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .build()
                .readerFor(WholeOrder.class);
        return new FlatFileItemReaderBuilder<WholeOrder>()
                .name("in")
                .resource(new FileSystemResource(file))
                .lineMapper((line, number) -> json.readValue(line))
                .build();
    }

    private record Grouping(SingleItemPeekableItemReader<FlatLine> flat) implements ItemStreamReader<WholeOrder> {
        @Override
        public @Nullable WholeOrder read() throws Exception {
            List<FlatLine> lines = new ArrayList<>();
            for (FlatLine next = flat.peek();
                    next != null
                            && (lines.isEmpty()
                                    || next.orderNo().equals(lines.get(0).orderNo()));
                    next = flat.peek()) {
                lines.add(next);
                flat.read();
            }
            return lines.isEmpty() ? null : WholeOrder.of(lines);
        }

        @Override
        public void open(ExecutionContext context) {
            flat.open(context);
        }

        @Override
        public void update(ExecutionContext context) {
            flat.update(context);
        }

        @Override
        public void close() {
            flat.close();
        }
    }

    static ItemWriter<WholeOrder> writer(DataSource database) {
        return chunk -> write(DataSourceUtils.getConnection(database), chunk.getItems());
    }

    private static void write(Connection connection, List<? extends WholeOrder> chunk) throws SQLException {
        try (PreparedStatement orders = connection.prepareStatement(
                        "INSERT INTO orders (order_no, customer, ordered_on) VALUES (?, ?, ?)", new String[] {"id"});
                PreparedStatement lines = connection.prepareStatement(
                        "INSERT INTO order_lines (order_id, line_no, sku, quantity, price) VALUES (?, ?, ?, ?, ?)")) {
            for (WholeOrder order : chunk) {
                orders.setString(1, order.orderNo());
                orders.setString(2, order.customer());
                orders.setObject(3, order.orderedOn());
                orders.addBatch();
            }
            orders.executeBatch();
            ResultSet ids = orders.getGeneratedKeys();
            for (WholeOrder order : chunk) {
                ids.next();
                long id = ids.getLong(1);
                for (WholeOrder.Line line : order.lines()) {
                    lines.setLong(1, id);
                    lines.setInt(2, line.lineNo());
                    lines.setString(3, line.sku());
                    lines.setInt(4, line.quantity());
                    lines.setBigDecimal(5, line.price());
                    lines.addBatch();
                }
            }
            lines.executeBatch();
        }
    }
}
