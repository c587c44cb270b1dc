package dev.dataflow.examples;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.json.Json;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Positive;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * Loads orders in small batches, from a flat file or from JSON, as records or as rows. In a process with {@code
 * --gate.passing}, a job waits for ever after so many orders, so that it cannot end before the process is killed.
 */
@Component
class GatedOrders implements DataflowType<GatedOrders.Options> {
    record Options(Path from, boolean records) {}

    record FlatLine(
            String orderNo,
            String customer,
            String sku,
            @Positive int quantity) {}

    record Line(String sku, @Positive int quantity) {}

    record Order(String orderNo, String customer, List<@Valid Line> lines) {
        static Order of(List<FlatLine> flat) {
            return new Order(
                    flat.get(0).orderNo,
                    flat.get(0).customer,
                    flat.stream().map(line -> new Line(line.sku, line.quantity)).toList());
        }
    }

    private final Environment environment;

    GatedOrders(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        Path file = options.from();
        DataflowBuilder<?> orders;
        if (file.toString().endsWith(".csv")) {
            orders = options.records()
                    ? DataflowBuilder.from(Csv.read(file, FlatLine.class)).groupBy(FlatLine::orderNo, Order::of)
                    : DataflowBuilder.from(Csv.read(file)).groupBy(List.of("order_no"), "lines");
        } else {
            orders = options.records()
                    ? DataflowBuilder.from(Json.read(file, Order.class))
                    : DataflowBuilder.from(Json.read(file));
        }
        Semaphore gate = new Semaphore(environment.getProperty("gate.passing", Integer.class, Integer.MAX_VALUE));
        JdbcWriter lines = Jdbc.upsert(job.dataSource(), "order_lines").lookingUp("article_id", "sku", "sku");
        return orders.filter(order -> {
                    gate.acquireUninterruptibly();
                    return true;
                })
                .writer(Jdbc.upsert(job.dataSource(), "orders", "order_no").children("lines", lines))
                .batchSize(20)
                .build();
    }
}
