package dev.dataflow.examples.scenarios;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.json.Json;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Positive;
import java.nio.file.Path;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Loads orders from JSON objects that each hold their positions. */
@Profile("scenarios")
@Component
class JsonOrders implements DataflowType<JsonOrders.Options> {
    record Options(Path from) {}

    record Order(String orderNo, String customer, List<@Valid Line> lines) {}

    record Line(String sku, @Positive int quantity) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        JdbcWriter lines = Jdbc.upsert(job.dataSource(), "order_lines").lookingUp("article_id", "sku", "sku");
        return DataflowBuilder.from(Json.read(options.from(), Order.class))
                .writer(Jdbc.upsert(job.dataSource(), "orders", "order_no").children(Order::lines, lines))
                .build();
    }
}
