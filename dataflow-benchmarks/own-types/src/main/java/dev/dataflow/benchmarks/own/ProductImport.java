package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import java.nio.file.Path;
import org.springframework.stereotype.Component;

/** Loads products whose category and supplier are given by their codes, or by their ids. */
@Component
class ProductImport implements DataflowType<ProductImport.Options> {
    record Options(Path from, boolean ids) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        JdbcWriter products = Jdbc.insert(job.dataSource(), "products");
        return DataflowBuilder.from(Csv.read(options.from()))
                .writer(
                        options.ids()
                                ? products
                                : products.lookingUp("category_id", "category", "code")
                                        .lookingUp("supplier_id", "supplier", "code"))
                .build();
    }
}
