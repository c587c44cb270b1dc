package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Step;
import dev.dataflow.benchmarks.orders.Order;
import dev.dataflow.csv.Csv;
import dev.dataflow.http.Http;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Request;
import java.net.URI;
import java.nio.file.Path;
import org.springframework.stereotype.Component;

/** Asks a service for each order's customer, with 64 calls in flight. */
@Component
class LookUp implements DataflowType<LookUp.Options> {
    record Options(Path from, Path to, URI service) {}

    record Customer(String name) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        Step<Order, Order> ask = Http.lookUp(
                Method.GET,
                order -> Request.to(options.service() + "/{}", order.customer()),
                Customer.class,
                (order, customer) -> order.withCustomer(customer.name()),
                HttpOptions.defaults());
        return DataflowBuilder.from(Csv.read(options.from(), Order.class))
                .step(ask)
                .scale(64)
                .writer(Csv.write(options.to()))
                .build();
    }
}
