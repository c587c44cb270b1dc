package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.benchmarks.orders.Sale;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
class SaleImport implements DataflowType<SaleImport.Options> {
    record Options(Path from, String table, Optional<String> key) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Csv.read(options.from(), Sale.class))
                .writer(options.key()
                        .map(key -> Jdbc.upsert(job.dataSource(), options.table(), key))
                        .orElseGet(() -> Jdbc.insert(job.dataSource(), options.table())))
                .build();
    }
}
