package dev.dataflow.guest;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.JobRequest;
import java.util.List;

/** Writes one row to a table that the application owns. */
class Prices implements DataflowType<Prices.Price> {
    static final JobRequest TEA = JobRequest.of("prices", "{\"sku\": \"tea\", \"unitPrice\": 7}");

    record Price(String sku, int unitPrice) {}

    @Override
    public Dataflow build(Price price, JobContext job) {
        return DataflowBuilder.from(List.of(price))
                .writer(Jdbc.upsert(job.dataSource(), "product", "sku"))
                .build();
    }
}
