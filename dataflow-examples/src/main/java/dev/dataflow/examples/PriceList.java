package dev.dataflow.examples;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.jdbc.Jdbc;
import java.math.BigDecimal;
import org.springframework.stereotype.Component;

@Component
class PriceList implements DataflowType<PriceList.Options> {
    record Options(@Default("classpath:price-list.csv") FileSource from) {}

    record Product(String sku, String name, BigDecimal price, int quantity) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Csv.read(options.from(), Product.class))
                .filter(product -> product.quantity() > 0)
                .writer(Jdbc.sync(job.dataSource(), "products", "sku"))
                .build();
    }
}
