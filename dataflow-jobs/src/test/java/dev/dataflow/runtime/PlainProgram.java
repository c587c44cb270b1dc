package dev.dataflow.runtime;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.ScheduleRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The program of docs/jobs.md. With the property {@code hang}, it never gets past the order of that id. */
final class PlainProgram {
    private PlainProgram() {}

    public static void main(String[] args) {
        DataSource database = new DriverManagerDataSource(args[0]);
        JobRuntime runtime = JobRuntime.on(database)
                .types(new LoadOrders())
                .schedule("hourly-orders", ScheduleRequest.of("load-orders", "1h"))
                .lease(Duration.ofSeconds(5))
                .onEvent(event -> System.out.println(event))
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(runtime::close));
        runtime.jobs().work();
    }

    record LoadOrders() implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(Csv.read(Path.of("orders.csv")))
                    .step(order -> {
                        if (order.get("id").equals(System.getProperty("hang"))) {
                            new CountDownLatch(1).await();
                        }
                        return order;
                    })
                    .writer(Jdbc.insert(job.dataSource(), "orders"))
                    .batchSize(100)
                    .build();
        }
    }
}
