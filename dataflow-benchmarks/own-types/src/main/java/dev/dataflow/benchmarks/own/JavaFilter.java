package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import java.nio.file.Path;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** What pipelines/yaml-filter.yaml does, in Java. */
@Component
class JavaFilter implements DataflowType<JavaFilter.Options> {
    record Options(Path from, Path to) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Csv.read(options.from()))
                .filter(row -> Integer.parseInt(Objects.requireNonNull(row.text("quantity"))) > 0)
                .writer(Csv.write(options.to()))
                .build();
    }
}
