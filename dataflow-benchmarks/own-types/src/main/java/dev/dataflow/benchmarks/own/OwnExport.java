package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.benchmarks.orders.Order;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import java.nio.file.Path;
import org.springframework.stereotype.Component;

@Component
class OwnExport implements DataflowType<OwnExport.Options> {
    record Options(String table, Path to) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Jdbc.read(job.dataSource(), options.table(), Order.class))
                .step(Order::inCapitals)
                .writer(Csv.write(options.to()))
                .build();
    }
}
