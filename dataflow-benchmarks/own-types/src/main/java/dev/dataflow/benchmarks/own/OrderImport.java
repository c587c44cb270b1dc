package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.benchmarks.orders.FlatLine;
import dev.dataflow.benchmarks.orders.WholeOrder;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.json.JsonLines;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Loads orders with their lines: a flat CSV file as records, or nested JSON as rows. */
@Component
class OrderImport implements DataflowType<OrderImport.Options> {
    record Options(Path from, Optional<String> key) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        JdbcWriter orders = options.key()
                .map(key -> Jdbc.upsert(job.dataSource(), "orders", key))
                .orElseGet(() -> Jdbc.insert(job.dataSource(), "orders"));
        if (options.from().toString().endsWith(".jsonl")) {
            return DataflowBuilder.from(JsonLines.read(options.from()))
                    .writer(orders.children("lines", "order_lines"))
                    .build();
        }
        return DataflowBuilder.from(Csv.read(options.from(), FlatLine.class))
                .groupBy(FlatLine::orderNo, WholeOrder::of)
                .writer(orders.children(WholeOrder::lines, "order_lines"))
                .build();
    }
}
