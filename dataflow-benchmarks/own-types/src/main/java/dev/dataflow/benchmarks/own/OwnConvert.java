package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.benchmarks.orders.Order;
import dev.dataflow.csv.Csv;
import java.nio.file.Path;
import org.springframework.stereotype.Component;

@Component
class OwnConvert implements DataflowType<OwnConvert.Options> {
    record Options(Path from, Path to) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Csv.read(options.from(), Order.class))
                .step(Order::inCapitals)
                .writer(Csv.write(options.to()))
                .build();
    }
}
