package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** What pipelines/yaml-filter.yaml does, in Java. */
@Component
class JavaFilter implements DataflowType<OwnConvert.Options> {
    @Override
    public Dataflow build(OwnConvert.Options options, JobContext job) {
        return DataflowBuilder.from(Csv.read(options.from()))
                .filter(row -> Integer.parseInt(Objects.requireNonNull(row.text("quantity"))) > 0)
                .writer(Csv.write(options.to()))
                .build();
    }
}
