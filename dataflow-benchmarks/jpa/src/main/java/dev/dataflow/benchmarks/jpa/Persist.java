package dev.dataflow.benchmarks.jpa;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.benchmarks.orders.Order;
import dev.dataflow.csv.Csv;
import dev.dataflow.spring.Jpa;
import java.nio.file.Path;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;

@Component
class Persist implements DataflowType<Persist.Options> {
    record Options(Path from) {}

    private final PlatformTransactionManager transactions;

    Persist(PlatformTransactionManager transactions) {
        this.transactions = transactions;
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Csv.read(options.from(), Order.class))
                .step(OrderEntity::of)
                .writer(Jpa.persist(transactions))
                .build();
    }
}
