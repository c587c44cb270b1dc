package dev.dataflow.examples.scenarios;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import jakarta.validation.constraints.Positive;
import java.nio.file.Path;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Loads orders from a file with one line for each position. */
@Profile("scenarios")
@Component
class FlatOrders implements DataflowType<FlatOrders.Options> {
    record Options(Path from) {}

    record Line(
            String orderNo,
            String customer,
            String sku,
            @Positive int quantity) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        JdbcWriter lines = Jdbc.upsert(job.dataSource(), "order_lines").lookingUp("article_id", "sku", "sku");
        return DataflowBuilder.from(Csv.read(options.from(), Line.class))
                .groupBy(List.of("orderNo"), "lines")
                .writer(Jdbc.upsert(job.dataSource(), "orders", "order_no").children("lines", lines))
                .build();
    }
}
