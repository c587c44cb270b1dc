package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.benchmarks.orders.Order;
import dev.dataflow.jdbc.Jdbc;
import javax.sql.DataSource;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.stereotype.Component;

/** Copies a table from another database, as records or as rows. */
@Component
class OrderTransfer implements DataflowType<OrderTransfer.Options> {
    record Options(
            String source, String table, @Default("true") boolean records) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        DataSource source = DataSourceBuilder.create().url(options.source()).build();
        var rows = Jdbc.read(source, options.table());
        DataflowBuilder<?> items =
                options.records() ? DataflowBuilder.from(rows.as(Order.class)) : DataflowBuilder.from(rows);
        return items.writer(Jdbc.insert(job.dataSource(), options.table())).build();
    }
}
